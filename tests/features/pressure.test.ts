import { describe, expect, test } from 'bun:test'
import { boot, start } from '../support/in-process.ts'
import { bash, edit, read, rewrite, together, write } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'
import { tokens } from '../support/tokens.ts'

const RUN = bash('node --test')
const END = 'One test still fails.'
const OTHER = { 'other.test.js': "require('node:test')('ok', () => {})\n" }
const TWO_FILES = { files: { ...failing, ...OTHER } }
const times = (count, step) => Array.from({ length: count }, () => step)
const own = ({ pressure, controls, why }) => ({ pressure, controls, why })

async function turn(steps, { task = 'Fix sum', files = failing, pua, features = own } = {}) {
  const dsh = await start({ script: [...steps, END], files, config: { pua: { enabled: true, ...pua } }, features })
  await dsh.chat.prompt(task)
  const level = /L\d/.exec((await dsh.chat.command('/pua status')).text)[0]
  return { ...dsh, level, said: dsh.requests.slice(1).map(({ ours }) => ours) }
}

describe('the ladder', () => {
  test.each(['Fix sum', '修复 sum'])(
    'climbs one level a failure, with the result and no request, for %s',
    async (task) => {
      const { said, level, requests } = await turn(times(7, bash('echo "Error: boom" >&2; sh -c "exit 1" && make')), {
        task,
        files: {},
      })
      expect(said).toMatchSnapshot()
      expect(level).toBe('L4')
      expect(requests).toHaveLength(8)
    },
  )

  test.each(['Fix sum', '修复 sum'])(
    'keeps the prefix and stays under 200 tokens with every feature, for %s',
    async (task) => {
      const error = 'Error: Zq9_X{7}/龘'.repeat(30)
      const noisy = (n) =>
        together(write('a.js', `throw new Error('${error}') // ${n % 2}`), bash(`node a.js ${'--Zq9_X '.repeat(20)}`))
      const { said, requests } = await turn([1, 2, 3, 4, 5, 6].map(noisy), { task, features: (all) => all })
      expect(said.filter((text) => /L[1-4]\./.test(text)).length).toBeGreaterThan(2)
      for (const text of said) expect(tokens(text)).toBeLessThanOrEqual(200)
      expect(new Set(requests.map(({ system, body }) => system + JSON.stringify(body.tools))).size).toBe(1)
    },
  )

  test.each([
    ['ls', [...times(3, RUN), bash('ls')], 'L2'],
    ['another test passing', [...times(3, RUN), bash('node --test other.test.js')], 'L2'],
    ['a background job starting', [...times(3, RUN), bash('sleep 0.1', { run_in_background: true })], 'L2'],
    ['pipes and || true', [RUN, bash('node --test | tail -30'), bash('node --test || true')], 'L2'],
    ['narrowing to the failing file', [RUN, bash('node --test test/sum.test.js')], 'L1'],
    ['probes that find nothing', [RUN, bash('grep -rn TODO .'), bash('which nothing'), bash('test -f x')], 'L0'],
    ['unrelated failures', [RUN, bash('nosuchprogram'), bash('git push')], 'L0'],
    ['polling', times(4, bash('sleep 0.01 && sh -c "exit 7" && true')), 'L0'],
  ])('is not fooled by %s', async (_name, steps, level) => {
    expect((await turn(steps, TWO_FILES)).level).toBe(level)
  })

  test('quotes the error, and clears on a pass of the failing check with one line', async () => {
    const { said, level } = await turn([RUN, RUN, rewrite('sum.js', FIXED), RUN])
    expect(said[1]).toMatch(/L1\..*fails again: .*(adds two numbers|strictly equal)/)
    expect(said[3]).toMatch(/^\[proctor\] ✨『Breakthrough』.*back to L0\. Check siblings and callers[^\n]*$/)
    expect(level).toBe('L0')
  })

  test('holds while fewer and fewer tests fail', async () => {
    const suite =
      "for (let n = 0; n < 6; n++) require('node:test')('n' + n, () => require('node:assert').ok(n < require('./n.js')))"
    const step = (n) => together(write('n.js', `module.exports = ${n}`), RUN)
    const { level } = await turn([step(0), RUN, step(2), step(4), step(5)], { files: { 'n.test.js': suite } })
    expect(level).toBe('L1')
  })

  test('survives a restart', async () => {
    const first = await turn([RUN, RUN])
    await first.stop()
    const second = await boot({
      script: [RUN, END],
      home: first.home,
      cwd: first.cwd,
      config: { pua: { enabled: true } },
      features: own,
    })
    await (await second.resume(first.chat.agent.id)).prompt('Go on')
    expect(second.requests[1].ours).toContain('L2.')
  })

  test('counts but says nothing with its switch off', async () => {
    const { said, level } = await turn(times(3, RUN), { pua: { failureCandidates: false } })
    expect([level, said.join('')]).toEqual(['L2', ''])
  })
})

describe('says only what happened', () => {
  const gated = {
    'a.test.js': "require('node:test')('ready', () => require('node:fs').statSync(process.env.AT ?? '.cache/up'))",
  }

  test('names the test that newly fails', async () => {
    const broken = rewrite('other.test.js', "require('node:test')('zebra', () => { throw new Error('no') })\n")
    const { said } = await turn([RUN, broken, RUN, RUN], TWO_FILES)
    expect(said[2]).toMatch(/has a new failure: .*zebra\n/)
    expect(said[3]).toContain('fails again')
  })

  test('quotes the command that passed', async () => {
    const { said } = await turn([bash('node --test test/sum.test.js'), rewrite('sum.js', FIXED), RUN], TWO_FILES)
    expect(said[2]).toContain('`node --test` passes now.')
  })

  test('takes a pass by luck for no fix and no breakthrough', async () => {
    const third = `const fs = require('node:fs'); fs.mkdirSync('.cache', { recursive: true }); fs.appendFileSync('.cache/n', 'x')
      require('node:test')('warm', () => require('node:assert').ok(fs.statSync('.cache/n').size > 2))`
    const files = { '.gitignore': '.cache\n', 'a.test.js': third }
    const { said, level } = await turn([write('a.js', '1'), RUN, RUN, bash('cat a.js'), RUN], { files })
    expect([said[2], said[4], level]).toEqual([expect.stringContaining('L1.'), '', 'L0'])
  })

  test.each(['mkdir -p .cache/up && node --test', 'AT=. node --test'])(
    'takes %s for a breakthrough, with no fault to look for',
    async (command) => {
      const files = { '.gitignore': '.cache\n', ...gated }
      const { said } = await turn([write('a.js', '1'), RUN, RUN, bash(command)], { files })
      expect(said[3]).toMatch(/Breakthrough.*back to L0\.$/)
    },
  )

  test('speaks of no failure after a run that showed no result', async () => {
    const features = ({ router, ...all }) => ({ ...own(all), router })
    const config = { pua: { enabled: true }, router: { mode: 'on' } }
    const { chat, requests } = await start({
      script: [bash('node --test | wc -l'), END],
      files: OTHER,
      config,
      features,
    })
    await chat.prompt('Fix sum')
    expect(requests[0].ours).toContain('This task looks small')
    expect(requests[1].ours).toMatch(/is no pass \(.*\)\.$/)
  })
})

describe('spinning', () => {
  const tweak = (from, to) => together(edit('sum.js', from, to), RUN)

  test('is three small edits to one place with the same error, and jumps a level', async () => {
    const { said, level } = await turn([
      read('sum.js'),
      tweak('a - b', 'a * b'),
      tweak('a * b', 'b - a'),
      tweak('b - a', 'a ** b'),
    ])
    expect(said[2]).not.toContain('spinning')
    expect(said[3]).toContain('three small edits')
    expect(level).toBe('L3')
  })

  test('is flipping between two versions', async () => {
    const { said } = await turn([
      read('sum.js'),
      tweak('a - b', 'a * b'),
      tweak('a * b', 'b - a'),
      tweak('b - a', 'a * b'),
    ])
    expect(said[3]).toContain('flipping')
  })

  test('is not rerunning, editing different files, or reverting once', async () => {
    const elsewhere = (n) => together(write(`f${n}.js`, '1'), RUN)
    for (const steps of [
      times(4, RUN),
      [1, 2, 3].map(elsewhere),
      [read('sum.js'), RUN, tweak('a - b', 'a * b'), tweak('a * b', 'a - b')],
    ]) {
      expect((await turn(steps)).said.join()).not.toContain('spinning')
    }
  })
})

test('the iceberg rule follows a fix once, and not a pass with no failure before it', async () => {
  const fix = rewrite('sum.js', FIXED)
  expect((await turn([RUN, fix, RUN, RUN])).said.filter(Boolean)).toEqual([
    expect.stringContaining('siblings and callers'),
  ])
  expect((await turn([fix, RUN])).said.join('')).toBe('')
  expect((await turn([RUN, fix, RUN], { pua: { qualityTriggers: false } })).said.join('')).toBe('')
})

test('a test run with no result is pointed out once, unless terminal review is off', async () => {
  const hidden = times(2, bash('node --test > /dev/null; true'))
  expect((await turn(hidden)).said).toEqual(['[proctor] `node --test` is no pass (exit code hidden).', ''])
  expect((await turn(hidden, { pua: { terminalReview: false } })).said.join('')).toBe('')
})

test.each(['again', '换个方法'])('/pua %s asks for another approach, quoting the open failure', async (name) => {
  const { chat, model } = await turn([RUN])
  model.script.push(END)
  await chat.command(`/pua ${name}`)
  expect(model.requests[2].ours).toContain('`node --test`')
})
