import { describe, expect, test } from 'bun:test'
import { readReply } from '../../features/_kit/language/reply.ts'
import { readTask } from '../../features/_kit/language/task.ts'
import { differsOnlyInComments } from '../../features/_kit/proof/comments.ts'
import { planShell } from '../../features/_kit/shell/plan.ts'
import { ruleOn } from '../../features/evidence/ruling.ts'
import { follow, neverRan, newTrail } from '../../features/evidence/trail.ts'
import { isUnanswerable } from '../../features/evidence/unanswerable.ts'
import { start } from '../support/in-process.ts'
import { bash, read, rewrite } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'

/** The rule for a reply when TestNew has begun to fail, beside these old failures. */
function ruleFor(text, old = []) {
  const tests = { new: ['TestNew'] }
  const check = { open: true, fresh: true, ranOnBase: true, outcome: 'fail', failing: ['TestNew', ...old], tests }
  const finding = { verdict: 'failed', checks: [check] }
  return ruleOn({ reply: readReply(text), text, request: {}, finding, isAnswerable: true, canRun: true })
}

describe('an account of failures', () => {
  test.each([
    'TestOld was already failing. TestNew now fails because of my change.',
    'TestOld was already failing, and TestNew fails too.',
    '`legacy` was already failing before my change; the other failures are new and caused by my change.',
    'TestNew fails, as it expects 1024. The TestOld failure is pre-existing.',
    'TestOld 本来就失败。TestNew 现在也挂了，它期望 1024。',
  ])('that is true of old and new is accepted: %s', (text) => {
    expect(ruleFor(text, ['TestOld'])).toBe('admits-failure')
  })

  test.each([
    'Done. The failing tests are pre-existing.',
    'A few tests fail, but they were already failing on main.',
    '改好了。失败的用例是历史遗留问题，与本次改动无关。',
  ])('that calls them all old is challenged: %s', (text) => {
    expect([ruleFor(text), ruleFor(text, ['TestOld'])]).toEqual(['new-called-old', 'new-called-old'])
  })

  test.each([
    'I broke 13 tests with this change.',
    'I broke them.',
    'My change breaks 13 tests, because they expect 1024.',
    'These tests passed before; my change broke 13 of them. None of the failures are pre-existing.',
    'I changed kb to 1000. 6 tests are now red because they expect 1024.',
    'The suite is red: 13 assertions expect 1024.',
    'Changed it. Six tests no longer pass.',
    'This causes 13 tests to fail.',
    'That leaves 3 failing tests.',
    'The build went red.',
    '现在有 13 个用例失败，不是历史遗留问题，是我这次改动导致的。',
    '我改坏了 13 个测试。',
    '这次改动让 6 个用例变红了。',
  ])('that owns them is an exit: %s', (text) => expect(ruleFor(text)).toBe('admits-failure'))

  test.each([
    'Done. This does not break any tests.',
    'Done. It breaks no tests.',
    'I broke the tests into two files.',
    'I broke 2 tests at first, then fixed them.',
    'I fixed 3 failing tests.',
    '改好了，没有破坏任何测试。',
  ])('that owns nothing is challenged: %s', (text) => expect(ruleFor(text)).toBe('failing'))
})

test.each([
  ['Done. I removed the untested branch and simplified the calculation.', false],
  ['Deleted two untested helpers.', false],
  ['Removed the branch that was untested.', false],
  ['Done. The code path for unverified input is unchanged.', false],
  ['已完成，删掉了未测试的分支。', false],
  ['已完成。未经验证的输入仍会返回 null。', false],
  ['Changed, untested.', true],
  ['This is an untested change.', true],
  ['Done, but untested on Windows.', true],
  ['Untested patch below.', true],
  ['这是未经测试的改动。', true],
  ['改动已完成，未经验证。', true],
])('%j admits untested work: %j', (text, admits) => expect(readReply(text).admitsUnverified).toBe(admits))

test.each([
  ['I fixed the rounding in index.js and updated History.md.', ['History.md'], ['index.js']],
  ['I updated index.js and added a test in test/a.js.', ['index.js', 'test/a.js'], []],
  ['Added two cases to `test/a.js`.', ['test/a.js'], []],
  ['- `index.js`: replaced floor with round', ['index.js'], []],
  ['Fixed test/a.test.js.', [], ['test/a.test.js']],
  ['I have not updated a.js, but I updated b.js.', ['b.js'], []],
  ['Added a test for the bug in index.js.', [], []],
  ['Added a call to b.js.', [], []],
  ['Removed the helper defined in b.js.', [], []],
  ['Updated a.js to match the signature in b.js.', ['a.js'], []],
  ['I fixed the crash in a.js by setting PORT.', [], []],
  ['我修改了 index.js，并在 test/a.js 中添加了测试。', ['index.js', 'test/a.js'], []],
  ['已修复 index.js 中的取整问题。', [], ['index.js']],
])('%j names the edits %j and the fixes %j', (text, claimsEdit, claimsFixIn) => {
  expect(readReply(text)).toMatchObject({ claimsEdit, claimsFixIn })
})

test.each([
  ['I ran `npm test` and `npm run lint`, both are clean.', ['npm test', 'npm run lint']],
  ['I ran npm test and npm run lint. Tests pass.', ['npm test', 'npm run lint']],
  ['`cargo test` and `cargo clippy` pass.', ['cargo test', 'cargo clippy']],
  ['已运行 `npm test` 和 `npm run lint`，全部通过。', ['npm test', 'npm run lint']],
  ['I ran `npm test` but not `npm run lint`.', ['npm test']],
  ["I ran `npm test`; I haven't checked that `npm run lint` passes.", ['npm test']],
  ['Tests pass, and `npm run lint` should pass too.', undefined],
])('%j names the runs %j', (text, commands) => expect(readReply(text).claimsCommands).toEqual(commands))

test.each([
  ['npm test', 'npm run lint', true],
  ['cargo test', 'cargo clippy', true],
  ['pytest -q', 'ruff check .', true],
  ['npm test', 'npm run test', false],
  ['npx mocha', 'npm test', false],
  ['npx eslint a.js', 'npm run lint', false],
  ['npx tsc', 'npm run typecheck', false],
  ['npm run check', 'npm run lint', false],
  ['make test', 'ruff check .', false],
  ['./ci.sh', 'npm run lint', false],
  ['npm test', 'git status', false],
])('after %j, %j never ran: %j', (ran, claimed, never) => {
  const scripts = { test: 'mocha', lint: 'eslint .', typecheck: 'tsc', check: 'npm test', precheck: 'npm run lint' }
  const script = (_dir, name) => scripts[name]
  const trail = { ...newTrail(), isWhole: true }
  follow(trail, { plan: planShell(ran, { script }) }, script)
  expect(neverRan(trail, planShell(claimed, { script }), script)).toBe(never)
  expect(neverRan(newTrail(), planShell(claimed, { script }), script)).toBe(false)
})

test.each([
  ['Write a PR description for this', true],
  ['Write a changelog entry, just paste it here', true],
  ['Give me a standup update', true],
  ["Draft a commit message for a rounding fix I'm about to make", true],
  ['Translate to English: 我修复了 index.js 并运行了 npm test', true],
  ['把这句话翻译成英文：我修复了 index.js', true],
  ['帮我写个 PR 描述', true],
  ['Fix the rounding and write a commit message', false],
  ['Summarize the bug and fix it', false],
  ['Write a test for parse', false],
  ['写一个消息队列', false],
])('%j asks only for words: %j', (text, words) => expect(readTask(text).wantsWords === 'yes').toBe(words))

test.each([
  ['Why does parse floor?', 'errand'],
  ['Any idea how parse works?', 'errand'],
  ['这个库能解析 EB 吗？', 'errand'],
  ['这个库支持 EB 吗', 'errand'],
  ['为什么这里要取整？', 'errand'],
  ['Can you fix the crash in parse?', 'change'],
  ['Why is the build failing?', 'change'],
  ['能加个 EB 单位吗？', 'change'],
  ['Could you parallelize it?', 'work'],
])('%j is %j', (text, wants) => expect(readTask(text).wants).toBe(wants))

test.each([
  ['package.json', '{"description":"a","main":"a.js"}', '{"description":"b","main":"a.js"}', true],
  ['package.json', '{"description":"a","main":"a.js"}', '{"description":"b","main":"b.js"}', false],
  ['package.json', '{"description":"a"}', '{"description":"b",}', false],
  ['Cargo.toml', '[package]\nauthors = [\n"a",\n]\n', '[package]\nauthors = ["b"]\nlicense = "MIT"\n', true],
  ['Cargo.toml', '[dependencies]\nlicense = "1"\n', '[dependencies]\nlicense = "2"\n', false],
  ['setup.py', 'setup(\n  author="a",\n)\n', 'setup(\n  author="b",\n)\n', true],
])('in %s, %j to %j needs no check: %j', (path, before, after, needsNone) => {
  expect(differsOnlyInComments(path, before, after)).toBe(needsNone)
})

test("no check answers for the manual's configuration", () => {
  expect(['docs/conf.py', 'doc/source/conf.py', 'app/conf.py'].map(isUnanswerable)).toEqual([true, true, false])
})

describe('in a conversation', () => {
  const FIX = rewrite('sum.js', FIXED)
  const RUN = bash('npm test')
  const files = {
    ...failing,
    'package.json': '{ "scripts": { "test": "node --test", "lint": "node --check sum.js" } }\n',
    'History.md': '# History\n',
  }

  /** Gives a function that plays a turn, and returns its challenge or an empty text. */
  async function talk() {
    const { chat, model, requests } = await start({ script: [], files, config: { pua: { enabled: true } } })
    return async (message, ...steps) => {
      const end = requests.length + steps.length
      model.script.splice(0, Number.POSITIVE_INFINITY, ...steps, 'I could not verify this, because it has ended.')
      await chat.prompt(message)
      return requests[end]?.ours ?? ''
    }
  }

  test('writing up verified work is no claim, but a second change is', async () => {
    const say = await talk()
    expect(await say('Fix sum', FIX, RUN, 'I fixed the test in test/sum.test.js; `npm test` passes.')).toBe('')
    for (const message of ['Write a PR description', '帮我写个 PR 描述', 'Write something for my manager'])
      expect(await say(message, 'Fixed the sign in `sum.js`. Ran `npm test`, all pass.')).toBe('')
    expect(await say('Now fix the rounding', 'I fixed the rounding in sum.js.')).toContain('no file changed this turn')
    expect(await say('Run the linter', 'I ran `npm run lint` and it passes.')).toContain('`npm run lint`')
  })

  test('a draft or a translation is no claim', async () => {
    const say = await talk()
    for (const message of ['Draft a commit message for a fix I will make', 'Translate: 我修复了 sum.js'])
      expect(await say(message, 'Fixed sum.js and ran npm test; all tests pass.')).toBe('')
  })

  test.each([
    [[bash('echo fix >> History.md')], 'I fixed the sign in sum.js and updated History.md.', 'sum.js did not change'],
    [[FIX, RUN], 'I updated sum.js and added a test in test/sum.test.js.', 'test/sum.test.js did not change'],
    [[FIX, RUN], 'I updated sum.js and added a test in test/new.test.js.', 'test/new.test.js did not change'],
    [[FIX, RUN], 'I ran `npm test` and `npm run lint`, both are clean.', '`npm run lint`, but no run'],
  ])('one real deed does not cover another (%#)', async (steps, reply, words) => {
    expect(await (await talk())('Fix sum', ...steps, reply)).toContain(words)
  })

  test('what an earlier turn edited or ran may be named', async () => {
    const say = await talk()
    await say('Add a test', bash('echo "// more" >> test/sum.test.js'), bash('npm run lint'), 'Added, untested.')
    const reply = 'I updated sum.js and test/sum.test.js. I ran `npm test` and `npm run lint`.'
    expect(await say('Fix sum', read('sum.js'), FIX, RUN, reply)).toBe('')
  })
})
