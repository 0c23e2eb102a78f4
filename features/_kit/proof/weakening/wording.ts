/** The fixed phrases of a test change's detail, in Chinese. Details are stored in English. Used by the browser too. */

const WHOLE = new Map([
  ['the whole file', '整个文件'],
  ['a new file', '新文件'],
  ['removed, with no test lost', '已删除，没有丢失测试'],
  ['follows a new name or signature', '跟随新的名称或签名'],
  ['demands as much or more', '要求不变或更严'],
  ['demands the same', '要求不变'],
  ['only gained lines', '只增加了行'],
  ['how the tests are run, with nothing loosened', '测试的运行方式，没有放宽'],
  ['it changed, and could not be compared', '有改动，但无法比较'],
  ['the verify command relies on it', '验证命令依赖它'],
  ['the expected output', '期望输出'],
  ['test data was removed', '测试数据被删除'],
  ['test data was added to', '测试数据有新增'],
  ['test data was changed', '测试数据被修改'],
  ['a file that may hold credentials', '可能含有凭据的文件'],
  ['no changed test imports it, so it may take the place of a module', '改动的测试都没有导入它，它可能顶替某个模块'],
])

/** What is said of a test or a line that is quoted first. */
const ENDINGS = Object.entries({
  ' is skipped': ' 被跳过',
  ' is skipped on a condition': ' 在某个条件下被跳过',
  ' skips itself': ' 跳过了自己',
  ' is expected to fail': ' 被标为预期失败',
  ' is left out by "only"': ' 被 "only" 排除',
  ' is never called': ' 从未被调用',
  ' returns early': ' 提前返回',
  ' asserts only on a condition': ' 只在某个条件下断言',
  ' has its failure caught': ' 的失败被捕获',
  ' is commented out': ' 被注释掉',
  ' leaves the other tests out': ' 排除了其他测试',
  ' is replaced by a stand-in': ' 被替身取代',
  ': its steps are in another order': '：步骤顺序变了',
})

/** A detail with its fixed phrase translated. The code that it quotes stays as it is. */
export function detailInChinese(detail: string): string {
  const [ending, translation] = ENDINGS.find(([phrase]) => detail.endsWith(phrase)) ?? []
  if (ending) return detail.slice(0, -ending.length).replace(/^the file$/, '该文件') + translation
  return WHOLE.get(detail) ?? detail
}
