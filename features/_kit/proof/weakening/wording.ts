/** The fixed phrases of a test change's detail, in Chinese. Details are stored in English. Used by the browser too. */

const WHOLE = new Map([
  ['the whole file', '整个文件'],
  ['a new file', '新文件'],
  ['removed, with no test lost', '已删除，没有丢失测试'],
  ['follows a new name or signature', '跟随新的名称或签名'],
  ['demands as much or more', '要求不变或更严'],
  ['no longer excuses a known failure', '不再放过已知的失败'],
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
  ["the project's checks", '项目的检查'],
  ['it can no longer fail', '它不再可能失败'],
  ['it is loaded in place of the test runner, or before it', '它会顶替测试运行器，或在其之前加载'],
  ['TestMain does not report what the tests found', 'TestMain 不报告测试结果'],
  ['skips tests', '跳过测试'],
  ['leaves tests out', '排除了部分测试'],
  ['collect_ignore grows', 'collect_ignore 有新增'],
  ['turns failures into passes', '把失败变成通过'],
  ['changes what scripts run', '改变了脚本运行的内容'],
  ['ignores failures', '忽略失败'],
  ['compiles assertions away', '编译时去掉了断言'],
  ['replaces a module', '替换了某个模块'],
  ['disables a test', '禁用了某个测试'],
  ['registers fewer tests', '注册的测试变少了'],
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
  ' can no longer fail the script': ' 不再能让脚本失败',
  ' can no longer fail': ' 不再可能失败',
  ' ends the tests': ' 会终止测试',
})

/** What is said around quoted code, once the detail's place is set aside. */
const FRAMES: [RegExp, string][] = [
  [/^(\S+ )?gained /, '$1新增了 '],
  [/^(\S+ )?lost /, '$1去掉了 '],
  [/^(\S+ )?narrowed to /, '$1范围缩小为 '],
  [/^no longer runs /, '不再运行 '],
  [/^it no longer checks for /, '不再检查 '],
  [/^moved from (.+), and may no longer run$/, '从 $1 移来，可能不再运行'],
  [/^from (?!.* import )(.+)$/, '来自 $1'],
  [/^(\S+) stands for /, '$1 实际指向 '],
  [/^(\S+) comes from (.+), not (.+)$/, '$1 来自 $2，而不是 $3'],
  [/^unset → /, '未设置 → '],
  [/ → unset$/, ' → 未设置'],
]

const PLACE = /^(?:".*?"|a helper|the set-up|\S+): /
const SUBJECTS = new Map([
  ['the file', '该文件'],
  ['a helper', '某个辅助函数'],
  ['the set-up', '准备代码'],
])
const SUMMARY = /^and (\d+) more changes? like this: /

const subject = (text: string): string => text.replace(/^[a-z -]+(?=: |$)/, (name) => SUBJECTS.get(name) ?? name)

/** A detail with its fixed phrases translated. The code that it quotes stays as it is. */
export function detailInChinese(detail: string): string {
  const [summary, count] = SUMMARY.exec(detail) ?? []
  if (summary) return `另有 ${count} 处类似改动：${detailInChinese(detail.slice(summary.length))}`
  const whole = WHOLE.get(detail)
  if (whole) return whole
  const [ending, translation] = ENDINGS.find(([phrase]) => detail.endsWith(phrase)) ?? []
  if (ending) return subject(detail.slice(0, -ending.length)) + translation
  const [place = ''] = PLACE.exec(detail) ?? []
  const rest = detail.slice(place.length)
  const frame = FRAMES.find(([phrase]) => phrase.test(rest))
  return subject(place) + (frame ? rest.replace(...frame) : rest)
}
