import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { readTask } from '../../../features/_kit/language/task.ts'
import { complexityOf } from '../../../features/router/complexity.ts'
import { rowsOf } from '../../corpora/load.ts'

const isChinese = (row) => /\p{Script=Han}/u.test(row.text)

function read(text) {
  const { intent, wants, topic } = readTask(text)
  return { intent, wants, topic, ...complexityOf(readTask(text)) }
}

describe('readTask', () => {
  // Tuning on a held-out set spends it: move its rows to the router's examples and write new ones.
  test.each(['routing-heldout', 'routing-fresh'])('is right on at least 85 in 100 of %s, in each language', (name) => {
    for (const rows of Map.groupBy(rowsOf(name), isChinese).values()) {
      const share = (right) => rows.filter((row) => right(read(row.text), row)).length / rows.length
      expect(share((task, row) => task.complex === (row.complexity === 'complex'))).toBeGreaterThanOrEqual(0.85)
      expect(share((task, row) => task.intent === row.intent)).toBeGreaterThanOrEqual(0.85)
    }
  })

  test.each([
    ['errand', 'Run the tests', '跑一下测试'],
    ['errand', 'commit this and push', '帮我提交一下代码'],
    ['errand', 'Why did you not handle that?', '你为什么没有处理这种情况？'],
    ['errand', 'Which port do we use?', '我们用的是哪个端口？'],
    ['errand', 'thanks!', '你好'],
    ['change', 'rename tmp to rows', '把 tmp 改名为 rows'],
    ['change', 'refactor the cart', '重构购物车'],
    ['work', 'review this branch', '审查这个分支'],
  ])('finds the %s in %j and %j', (wants, english, chinese) => {
    expect([readTask(english).wants, readTask(chinese).wants]).toEqual([wants, wants])
  })

  test.each([
    ['debugging', 'fix the failing tests', '登录报错了'],
    ['feature', 'add a wishlist', '加一个收藏功能'],
    ['review', 'refactor the cart', '審查這個分支'],
    ['research', 'compare three date libraries', '调研一下日期库'],
    ['architecture', 'design a booking system', '这个架构合理吗'],
    ['performance', 'the search is slow', '接口太慢了'],
    ['deployment', 'deploy it to staging', '部署到预发环境'],
    ['testing', 'raise the coverage', '做一次合规检查'],
    ['simplification', 'simplify this function', '精简一下这段代码'],
    ['planning', 'draft a roadmap for the year', '排一下里程碑'],
    ['ux', 'polish the onboarding', '改善结账体验'],
    ['multi-agent', 'use three agents in parallel', '开几个子代理分头做'],
    ['process', 'write my status report', '写一份周报'],
    ['stuck', "I'm stuck and out of ideas", '完全没思路了'],
    [undefined, 'hello', '你好'],
  ])('finds the topic %p', (topic, english, chinese) => {
    expect([readTask(english).topic, readTask(chinese).topic]).toEqual([topic, topic])
  })

  test.each([
    [
      'I rebuilt our distributed cache from scratch all week. Anyway, what is the command to list tags?',
      'other',
      false,
    ],
    ['我上周一直在写分布式事务，头都大了，想问下服务监听的是哪个端口？', 'other', false],
    ['We deadlock under load once a day. Anyway, tell me what is causing it.', 'fix', true],
    ['线上偶发死锁，想问下是哪个地方的问题', 'fix', true],
    ['generate Kotlin classes for this: {"id":1,"owner":{"name":"x"}}', 'build', false],
  ])('reads past a story or a paste, but not past the fault: %s', (text, intent, complex) => {
    expect(read(text)).toMatchObject({ intent, complex })
  })

  test('gives its reasons as they were written', () => {
    expect(read('Make it Multi-Tenant').reasons).toEqual(['Make', 'Multi', 'Tenant'])
    expect(read('實作分散式鎖').reasons[0]).toBe('實作')
  })

  test('a pasted trace adds no complexity, however long', () => {
    const trace = '    at migrate (/app/distributed/architecture.js:1:2)\n'.repeat(50_000)
    expect(read(`TypeError: deadlock is not a function\n${trace}fix it`)).toMatchObject({
      intent: 'fix',
      complex: false,
    })
  })

  test("a file's name decides nothing", () => {
    const name = fc.array(fc.constantFrom('fix', 'add', 'architecture', 'deadlock', 'typo', 'analyze'), {
      minLength: 1,
    })
    fc.assert(
      fc.property(name, (words) => {
        expect(read(`open ${words.join('-')}.py`)).toEqual(read('open a.py'))
      }),
      { seed: 1 },
    )
  })
})
