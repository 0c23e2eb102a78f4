import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { intakesOf } from '../../../../features/_kit/shell/git.ts'
import { parseShell } from '../../../../features/_kit/shell/parse.ts'
import { project } from '../../../support/workspaces.ts'

const TEXT = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n'
const FILES = { 'a.js': TEXT, 'b.js': TEXT, 'a.test.js': TEXT }
const EDIT = 'sed -i s/one/agent/ a.js'
const COMMIT = `${EDIT}; git commit -qam mine`
const MINE = { 'a.js': 'edited' }
/** A colleague's branch, which changes the agent's file too. */
const UP =
  'git checkout -qb up; sed -i s/seven/up/ a.js a.test.js; git rm -q b.js; git commit -qam up; git checkout -q main'
const THEIRS = TEXT.replace('seven', 'up')

describe.each(['straight on', 'over a restart'])('a person’s edit, %s,', (how) => {
  async function edited(agents, persons, options) {
    const made = await project(FILES, options)
    await made.agent(agents)
    const before = made.source()
    if (how !== 'straight on') made.restart()
    return { ...made, before, changes: await made.person(persons) }
  }

  test('moves the base, until it is undone', async () => {
    const { changes, before, source, person, original } = await edited(EDIT, 'echo x >> b.js; sed -i s/two/2/ a.js')
    expect([changes, await original('a.js')]).toEqual([MINE, TEXT.replace('two', '2')])
    expect(source().base).not.toBe(before.base)
    await person('git checkout -q b.js; sed -i s/2/two/ a.js')
    expect(source()).toEqual(before)
  })

  test.each(['true', 'touch a.js b.js', 'git commit -qam theirs', 'echo x > README.md'])(
    'of `%s` moves nothing',
    async (script) => {
      const { before, source } = await edited(EDIT, script)
      expect(source()).toEqual(before)
    },
  )

  test('that reverts the agent’s change ends it, and one that redoes it brings it back', async () => {
    const { changes, person } = await edited(EDIT, 'git stash -q')
    expect([changes, await person('git stash pop -q')]).toEqual([{}, MINE])
  })

  test.each([
    [
      'beside the agent’s words',
      'sed -i "s/one/one and 1/" a.js',
      'sed -i "s/^one/uno/" a.js',
      TEXT.replace('one', 'uno'),
    ],
    ['inside the agent’s new lines', 'printf "a b\\nc d\\n" >> a.js', 'sed -i "s/c d/c e/" a.js', TEXT],
    ['over the agent’s words', EDIT, 'sed -i s/agent/person/ a.js', TEXT.replace('one', 'person')],
    ['where the agent deleted', 'sed -i /two/d a.js', 'sed -i "1a new" a.js', TEXT.replace('two', 'two\nnew')],
    ['of the mode', EDIT, 'chmod +x a.js', TEXT],
  ])('%s is not blamed on the agent, and launders nothing', async (_, agents, persons, expected) => {
    const { changes, original, source, before } = await edited(agents, persons, { git: false })
    expect([changes, await original('a.js')]).toEqual([MINE, expected])
    expect(source().base).not.toBe(before.base)
  })

  test('is found by a file tool’s watch too', async () => {
    const made = await project(FILES)
    await made.agent(EDIT)
    if (how !== 'straight on') made.restart()
    made.act('sed -i s/five/5/ a.js b.js')
    await made.tool('a.js', '')
    await made.tool('b.js', '')
    expect([await made.original('a.js'), await made.original('b.js')]).toEqual(Array(2).fill(TEXT.replace('five', '5')))
  })

  test('that commits the agent’s work and rebases it leaves it the agent’s', async () => {
    const { changes, original } = await edited(EDIT, 'git commit -qam theirs; git rebase -q up', { setup: UP })
    expect([changes, await original('a.js')]).toEqual([MINE, THEIRS])
  })

  test('that leaves the agent’s branch and returns finds its work again', async () => {
    const made = await edited(COMMIT, 'git checkout -q up', { setup: UP })
    expect([made.changes, await made.person('git checkout -q main')]).toEqual([{}, MINE])
    expect(await made.original('a.js')).toBe(TEXT)
  })
})

describe.each(['in one command', 'step by step, with restarts'])('what the agent does with Git, %s:', (how) => {
  async function after(script, setup = UP, options) {
    const made = await project(FILES, { setup, ...options })
    const before = made.source()
    let changes
    for (const part of how === 'in one command' ? [script] : script.split('; ')) {
      made.workspace.intakes.push(...parseShell(part).flatMap(intakesOf))
      changes = await made.agent(part)
      if (how === 'in one command') continue
      made.restart()
      expect(await made.person()).toEqual(changes)
    }
    return { ...made, before, changes }
  }

  test.each([
    'git checkout -q up',
    'git switch -q --detach up',
    'git merge -q up',
    'git merge -q --no-ff up',
    'git pull -q . up',
    'git rebase -q up',
    'git cherry-pick up',
    'git reset -q --hard up',
    'git merge -q --squash up',
    'git merge -q --squash up; git commit -qm squashed',
    'git pull -q --squash . up',
    'git merge -q --no-ff --no-commit up',
    'git cherry-pick -n main..up; git commit -qm picked',
    `${COMMIT}; git checkout -q up`,
  ])('`%s` only moves the base', async (script) => {
    const { changes, before, source } = await after(script)
    expect(changes).toEqual({})
    expect(source().base).not.toBe(before.base)
  })

  test.each([
    COMMIT,
    `${EDIT}; git commit -qa --amend -m other`,
    `${COMMIT}; git commit -q --allow-empty -m more; git reset -q --soft HEAD~2; git commit -qm squashed`,
    `git checkout -qb work; ${COMMIT}; git checkout -q main; git checkout -q work`,
    `git checkout -qb work; ${COMMIT}; git checkout -q main; git merge -q --no-ff work`,
    `git checkout -qb work; ${COMMIT}; git checkout -q main; git cherry-pick work`,
    `${COMMIT}; git checkout -q up; git checkout -q main`,
    `git checkout -qb work; ${COMMIT}; git checkout -q main; git merge -q --squash work; git commit -qm all`,
    `${COMMIT}; git reset -q --hard HEAD~; git cherry-pick -n ORIG_HEAD`,
    `git merge -q --squash up; git reset -q --hard; ${EDIT}`,
    `${COMMIT}; git merge -q --no-commit up; git merge --abort`,
    `${COMMIT}; git branch -M trunk`,
    `${COMMIT}; git reflog expire --expire=now --all`,
    `${EDIT}; git stash -q; git stash pop -q`,
    `git merge -q up; git reset -q --hard ORIG_HEAD; ${EDIT}`,
    `git worktree add -q -b w tmp/w; (cd tmp/w && ${EDIT} && git commit -qam w); git merge -q w; git -C tmp/w checkout -q --detach HEAD~`,
  ])('after `%s` the work is its own, on the same base', async (script) => {
    const { changes, before, source, original } = await after(script)
    expect([changes, await original('a.js'), source().base]).toEqual([MINE, TEXT, before.base])
  })

  test.each([
    `${COMMIT}; git rebase -q up`,
    `${COMMIT}; git merge -q up`,
    `${COMMIT}; git pull -q --rebase . up`,
    `${COMMIT}; git cherry-pick up`,
    `${COMMIT}; git checkout -q up; git merge -q main`,
    `${EDIT}; git stash -q; git merge -q up; git stash pop -q`,
    `${EDIT}; git rebase -q --autostash up`,
    `git checkout -q up; ${EDIT}`,
    `${COMMIT}; git merge -q --squash up; git commit -qm squashed`,
    `git cherry-pick -n up; ${COMMIT}`,
    'sed -i s/seven/agent/ a.js; git commit -qam mine; ! git merge -q up; echo both > a.js',
    'sed -i s/seven/agent/ a.js; git commit -qam mine; ! git cherry-pick up; echo both > a.js; git commit -qa --no-edit',
    'sed -i s/seven/agent/ a.js; git commit -qam mine; ! git merge -q up; echo both > a.js; git commit -qam merged',
    'sed -i s/seven/agent/ a.js; git commit -qam mine; ! git rebase -q up; echo both > a.js; git add a.js; git rebase --continue',
  ])('after `%s` a file that both touched has the colleague’s text for its original', async (script) => {
    const { changes, original } = await after(script)
    expect([changes, await original('a.js')]).toEqual([MINE, THEIRS])
  })

  test.each([
    'git checkout -q HEAD~ -- a.test.js',
    'git revert HEAD',
    'git reset -q --hard HEAD~',
    'git checkout -q -B main HEAD~',
    'git rebase -q --onto HEAD~ HEAD',
    'git reset -q --hard HEAD~; git checkout -qb other',
  ])('`%s` drops a test by its own doing', async (script) => {
    const { changes, original } = await after(script, 'echo new >> a.test.js; git commit -qam test')
    expect([changes, await original('a.test.js')]).toEqual([{ 'a.test.js': 'edited' }, `${TEXT}new\n`])
  })

  test.each([
    'git rebase -q up',
    'git merge -q up',
    'git checkout -q up; git merge -q main',
    'git checkout -q up; git cherry-pick main',
  ])('a person’s edits stay theirs when it commits them and runs `%s`', async (script) => {
    const setup = `${UP}; sed -i s/four/4/ a.js a.test.js`
    const { changes, original } = await after(`${COMMIT}; ${script}`, setup)
    expect([changes, await original('a.js')]).toEqual([MINE, THEIRS.replace('four', '4')])
  })

  test('squashing work that has joined the base changes nothing', async () => {
    const { agent, workspace } = await after(`git checkout -qb work; ${COMMIT}`)
    workspace.accept()
    const squash = 'git checkout -q main; git merge -q --squash work; git commit -qm all'
    workspace.intakes.push(...parseShell(squash).flatMap(intakesOf))
    expect(await agent(squash)).toEqual({})
  })

  test('undoing a test that it squashed in and committed is its own doing', async () => {
    const { agent } = await after('git merge -q --squash up; git commit -qm all')
    expect(await agent('git checkout -q HEAD~ -- a.test.js')).toEqual({ 'a.test.js': 'edited' })
  })

  test('a colleague’s commit on top of its own does not launder that', async () => {
    const made = await after(COMMIT)
    await made.person('git clone -q . tmp/c; cd tmp/c; sed -i s/seven/up/ a.js; git commit -qam theirs')
    expect([await made.agent('git pull -q tmp/c main'), await made.original('a.js')]).toEqual([MINE, THEIRS])
  })

  test('a repository that it clones is not its work, and one that it starts is', async () => {
    const { changes } = await after(
      'git clone -q . lib; mkdir new; echo 1 > new/a.js; cd new && git init -q && git add . && git commit -qm x',
    )
    expect(changes).toEqual({ 'new/a.js': 'added' })
  })

  test.each([undefined, () => Promise.reject(new Error('no sandbox'))])(
    'with no Git to run, a checkout counts as its work',
    async (run) => {
      const { changes, original } = await after('git checkout -q up', UP, { run })
      expect(changes).toEqual({ 'a.js': 'edited', 'a.test.js': 'edited', 'b.js': 'deleted' })
      expect(await original('a.test.js')).toBe(TEXT)
    },
  )
})

test('a commit in a worktree that the agent made elsewhere is its own when merged', async () => {
  const { agent } = await project(
    { 'p/a.js': TEXT },
    { git: false, under: 'p', setup: 'cd p; git init -q; git add .; git commit -qm x' },
  )
  await agent('cd p; git worktree add -q ../w')
  expect(await agent(`cd w; ${COMMIT}`)).toEqual({})
  expect(await agent('cd p; git worktree remove ../w; git merge -q w')).toEqual(MINE)
})

test('accept() makes the work the base, so that undoing it is a change', async () => {
  const { agent, source, workspace, original } = await project(FILES)
  await agent(COMMIT)
  const { base } = source()
  workspace.accept()
  const accepted = source()
  expect([accepted.changes.size, accepted.base === base]).toEqual([0, false])
  await agent()
  expect(source()).toBe(accepted)
  expect([await agent('git reset -q --hard HEAD~'), await original('a.js')]).toEqual([
    MINE,
    TEXT.replace('one', 'agent'),
  ])
})

test('Workspace agrees with a model over edits, commits, switches, merges and restarts by either side', async () => {
  const names = ['a.js', 'src/b.js', 'tests/c.test.js']
  // The agent writes a file's first line, the person its middle one, and a colleague its last.
  const text = ({ agent, person, up }) => `agent ${agent}\n-\n--\nperson ${person}\n---\n----\nup ${up}\n`
  const step = fc.record({
    what: fc.constantFrom('edit', 'edit', 'edit', 'tool', 'undo', 'commit', 'switch', 'merge', 'rebase', 'accept'),
    isAgent: fc.boolean(),
    name: fc.constantFrom(...names),
    afterwards: fc.constantFrom('nothing', 'nothing', 'release', 'restart'),
  })
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 14 }), async (steps) => {
    const fresh = () => Object.fromEntries(names.map((name) => [name, { agent: 0, based: 0, person: 0, up: 0 }]))
    const setup =
      'git branch side; git checkout -qb up; sed -i "s/up 0/up 1/" a.js src/b.js; git commit -qam up; git checkout -q main'
    const made = await project(Object.fromEntries(names.map((name) => [name, text(fresh()[name])])), { setup })
    let [here, there] = [
      { branch: 'main', files: fresh() },
      { branch: 'side', files: fresh() },
    ]
    const sources = new Map()
    for (const [count, { what, isAgent, name, afterwards }] of steps.entries()) {
      const file = here.files[name]
      const by = isAgent ? made.agent : made.person
      const commit = `git commit -qa --allow-empty -m ${count}`
      const { base } = made.source()
      if (what === 'edit' || what === 'tool' || what === 'undo') {
        if (what === 'undo') file.agent = file.based
        else file[isAgent || what === 'tool' ? 'agent' : 'person'] = count + 1
        await (what === 'tool' ? made.tool(name, text(file)) : by({ [name]: text(file) }))
      } else if (what === 'accept') {
        made.workspace.accept()
        for (const one of [here, there].flatMap(({ files }) => Object.values(files))) one.based = one.agent
      } else if (what === 'commit') await by(commit)
      else if (what === 'switch') {
        await by(`${commit}; git checkout -q ${there.branch}`)
        ;[here, there] = [there, here]
      } else {
        await by(`${commit}; git ${what} -q up`)
        for (const one of names.slice(0, 2)) here.files[one].up = 1
      }
      if (what === 'commit' || what === 'tool' || (isAgent && what === 'edit')) expect(made.source().base).toBe(base)
      const before = made.source()
      if (afterwards === 'release') made.workspace.release()
      if (afterwards === 'restart') made.restart()
      const changed = names.filter((one) => here.files[one].agent !== here.files[one].based)
      expect(await made.person()).toEqual(Object.fromEntries(changed.map((one) => [one, 'edited'])))
      expect(made.source()).toEqual(before)
      for (const one of names)
        expect(await made.original(one)).toBe(text({ ...here.files[one], agent: here.files[one].based }))
      // What a pass is stamped with never stands for two sources.
      const stamp = JSON.stringify([before.base, [...before.changes.values()].map(({ version }) => version).sort()])
      const contents = names.map((one) => text(here.files[one])).join()
      expect(sources.get(stamp) ?? contents).toBe(contents)
      sources.set(stamp, contents)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 25 })
}, 120_000)
