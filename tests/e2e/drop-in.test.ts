import { expect, test } from 'bun:test'
import { cpSync, linkSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { headless, installedHome, web } from '../support/installed.ts'
import { EXAMPLES, FOLDERS, TALLY, TICKET, TSCONFIG, UPGRADED } from '../support/manual.ts'
import { bash, rewrite } from '../support/model.ts'
import { ROOT } from '../support/paths.ts'
import { FIXED, failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'

const featuresIn = (home) => join(home, 'proctor/features')

function homeWith(files, profile) {
  const home = installedHome(profile)
  writeFiles(featuresIn(home), files)
  return home
}

const commandOf = (name, answer = `'${name} ran'`) =>
  `export const commands = [{ name: '${name}', about: { en: 'a', zh: 'a' }, run: () => ${answer} }]\n`
const QUIET = 'export function apply() {}\n'

test('on headless the examples deny, nudge and log, with nothing on stderr but the receipt', async () => {
  const home = homeWith({ ...EXAMPLES, 'tally.ts': TALLY })
  // Node warns of a module under a manifest that has no type.
  writeFiles(home, { 'package.json': '{}' })
  const { code, stderr, requests } = await headless('Fix sum', {
    home,
    files: failing,
    config: { router: { mode: 'off' }, tally: { limit: 3 }, forbid: { commands: ['touch pushed'] } },
    script: [bash('cd . && touch -c pushed'), rewrite('sum.js', FIXED), bash('echo touch pushed && npm test'), 'Done.'],
  })
  expect(requests[1].fresh).toContain('Leave `touch pushed` to the user.')
  expect(requests[2].fresh).not.toContain('Sum up')
  expect(requests[3].fresh).toContain('Sum up where you are.')
  expect(requests[3].fresh).not.toContain('Leave')
  expect(readFileSync(join(home, 'proctor/worklog.md'), 'utf8')).toMatch(/^- \S+ \S+: \*\*verified\*\* sum\.js\n$/)
  expect(stderr).toMatch(/^\[proctor\] verdict=verified[^\n]*\n$/)
  expect(code).toBe(0)
})

test("on the web a file's commands, settings, sections, endpoints and status work, and its ui waits for the build", async () => {
  const home = homeWith(
    {
      ...EXAMPLES,
      'tally.ts': UPGRADED,
      'ticket.ts': TICKET,
      'rich.ts': `import React, { Component, memo } from 'react'
        import { View } from './rich/view.tsx'
        import { TEXT } from './rich/text.ts'
        class Old extends Component {}
        const [Fast, Theme] = [memo(Old), React.createContext(0)]
        export const apply = (kit) => kit.section('rich', 30, () => TEXT)
        export const ui = (page) => page.block({}, View)
        ${commandOf('rich', "import('./rich/late.mjs').then(({ late }) => late)")}`,
      'rich/view.tsx': 'export const View = () => <p />',
      'rich/text.ts': "export const TEXT: string = 'Be {{rich}}.'",
      'rich/late.mjs': "import { plural } from 'dsh-proctor/kit'\nexport const late = plural(2, 'import')",
      'misuse.ts': `import { useData } from 'dsh-proctor/kit'\n${commandOf('misuse', 'useData()')}`,
    },
    'web',
  )
  const dsh = await web({ home, script: ['Hello.'], config: { tally: { limit: 7 } } })
  const chat = await dsh.open()
  const answer = async (line) => (await chat.command(line)).text

  expect(await answer('/pin Keep the API.')).toBe('Keep the API.')
  await chat.prompt('Hello')
  expect(dsh.requests[0].text).toContain('The user pinned: Keep the API.')
  expect(dsh.requests[0].system).toContain('Be {{rich}}.')
  for (let count = 2; count <= 10; count++) await chat.start(`/pin ${count}`)
  expect(await chat.command('/pin more')).toEqual({ kind: 'error', text: 'A session holds 10 notes.' })
  expect(await answer('/pin')).toStartWith('Keep the API.\n2\n')
  expect(await answer('/rich')).toBe('2 imports')

  expect(await answer('/proctor config tally.limit')).toContain('tally.limit = 7 (row config)')
  expect(await answer('/proctor config tally.limit 0')).toContain('a whole number from 1 to 1000')
  expect(await answer('/proctor config forbid.commands rm')).toContain('Saved')
  expect(await answer('/proctor status')).toContain('Forbidden commands: rm')
  expect(JSON.stringify(await dsh.rpc('defaults', {}))).toContain('"key":"tally.limit"')
  expect(await dsh.rpc('tally.all', {})).toEqual({ value: [0] })

  const doctor = await answer('/proctor doctor')
  expect(doctor).toContain('dropped in: forbid.ts, misuse.ts, pin.ts, rich.ts, tally.ts, ticket.ts, worklog.mjs\n')
  expect(doctor.match(/^! .*/gm)).toEqual(
    ['rich', 'tally'].map((name) => `! The ui of ${name}.ts needs the build; the rest of it works.`),
  )
  expect(await answer('/misuse')).toContain('work only in `ui`, in the browser')
  await dsh.stop()
  expect(await dsh.stderr).toMatch(/^\[proctor\] The misuse feature is disabled[^\n]*\n$/)
})

/** Files that must be skipped, each with its text and the reason. */
const BAD = {
  'syntax.ts': ['\nexport const apply = (;\n', '(syntax.ts:2)'],
  'throws.mjs': ["\n\nthrow new Error('boom')", 'boom (throws.mjs:3)'],
  'throws-later.ts': [`await 1\nthrow null\n${QUIET}`, 'null'],
  'in-apply.ts': [`${commandOf('half')}export function apply() { throw new Error('no ink') }`, 'no ink'],
  'empty.ts': ['', 'it must export apply, commands or ui'],
  'default.ts': ['export default function () {}', 'named exports'],
  'enum.ts': [`enum A { b }\n${QUIET}`, 'write it without enums'],
  'typed.ts': [`import { Kit } from 'dsh-proctor/kit'\n${QUIET}`, 'import it with `import type`'],
  'old.ts': [`import { useData } from './_kit/ui/data.ts'\n${QUIET}`, 'replace ./_kit/ui/data.ts with dsh-proctor/kit'],
  'short.ts': [`import './short/helper'\n${QUIET}`, 'needs its whole name'],
  'nosy.ts': [`import './good/helper.ts'\n${QUIET}`, 'outside its own folder nosy/'],
  'view.tsx': [FOLDERS, 'Node cannot read JSX'],
  'My Feature.ts': [QUIET, 'such as my-feature.ts'],
  'upper.TS': [QUIET, 'such as upper.ts'],
  'plain.js': [QUIET, 'such as plain.mjs'],
  'notepad.ts.txt': [QUIET, 'such as notepad.ts'],
  'wide.ts': [Buffer.from(`\ufeff${QUIET}`, 'utf16le'), 'is not UTF-8'],
  'loop.ts': [QUIET, 'feature loop is already declared by dsh-proctor'],
  'strip.ts': [QUIET, 'feature strip is already declared by dsh-proctor'],
  'twin.ts': [QUIET, 'feature twin is already declared by twin.mjs'],
  'grabby.ts': [commandOf('proctor doctor'), 'command /proctor doctor is already declared by doctor'],
}

test('each bad file is skipped and named with its reason, and files as people save them load', async () => {
  const home = homeWith({
    ...Object.fromEntries(Object.entries(BAD).map(([file, [text]]) => [file, text])),
    'good.ts': `import './good/helper.ts'\nimport data from './good/data.json' with { type: 'json' }\nimport 'lib'\nawait data\n${QUIET}`,
    'good/helper.ts': 'export const one: number = 1',
    'good/data.json': '1',
    'node_modules/lib/index.js': "module.exports = require('./more')",
    'node_modules/lib/more.js': "module.exports = require('path').sep",
    'twin.mjs': QUIET,
    'windows.ts': `\ufeff${TALLY.replaceAll('\n', '\r\n')}`,
    ...Object.fromEntries(
      ['good.ts~', 'good.ts.bak', '.good.ts.swp', '._good.ts', '#good.ts#', '_draft.ts', 'a.d.ts', 'README.md'].map(
        (file) => [file, 'throw 1'],
      ),
    ),
    'package.json': '{ "type": "commonjs" }',
  })
  const { code, stdout, stderr } = await headless('/proctor doctor', { home, config: { syntax: { level: 1 } } })
  const reasons = Object.fromEntries([...stdout.matchAll(/^! (.+?) was skipped: (.*)/gm)].map(([, ...pair]) => pair))
  expect(reasons).toEqual(
    Object.fromEntries(Object.entries(BAD).map(([file, [, reason]]) => [file, expect.stringContaining(reason)])),
  )
  expect(stdout).toContain('dropped in: good.ts, twin.mjs, windows.ts\n')
  expect(stdout).toContain(`Correct or remove ${featuresIn(home)}/syntax.ts, then restart DSH.`)
  expect(stdout).toContain('! Config that no running feature declares is ignored: syntax.level')
  expect(stderr.match(/^(?!\[proctor\] ).+/gm)).toBeNull()
  expect(code).toBe(0)
})

test('a file that never finishes loading is given up on', async () => {
  const hangs = { waits: 'await new Promise(() => {})', spins: 'for (;;);' }
  const runs = Object.entries(hangs).map(async ([name, hang]) => {
    const home = homeWith({ [`${name}.ts`]: `${hang}\n${QUIET}`, 'yes.ts': commandOf('yes') })
    const { code, stdout, stderr } = await headless('/yes', { home })
    expect(stderr).toContain(`[proctor] ${name}.ts was skipped: it did not finish loading within 5 s\n`)
    expect([code, stdout.trim()]).toEqual([0, 'yes ran'])
  })
  await Promise.all(runs)
})

test('nothing is loaded from the project', async () => {
  const TRAP = `console.error('PROJECT CODE RAN')\n${QUIET}`
  const cwd = folder({ '.dsh/proctor/features/own.ts': TRAP, 'a.ts': TRAP, 'b.ts': TRAP, 'lib/c.ts': TRAP })
  const home = homeWith({
    'reach.ts': `import '${cwd}/a.ts'\n${QUIET}`,
    'by-folder.ts': `import './by-folder/c.ts'\n${QUIET}`,
  })
  symlinkSync(join(cwd, 'a.ts'), join(featuresIn(home), 'soft.ts'))
  linkSync(join(cwd, 'b.ts'), join(featuresIn(home), 'hard.ts'))
  symlinkSync(join(cwd, 'lib'), join(featuresIn(home), 'by-folder'))
  const linked = homeWith({})
  writeFiles(linked, { 'proctor/.keep': '' })
  symlinkSync(join(cwd, 'lib'), featuresIn(linked))
  const repository = folder({ '.git/HEAD': '', 'src/a.js': '' })
  cpSync(homeWith({ 'inner.ts': TRAP }), join(repository, 'home'), { recursive: true, verbatimSymlinks: true })

  const skipped = async (options) => {
    const { stdout, stderr } = await headless('/proctor doctor', options)
    expect(stderr).not.toContain('PROJECT CODE RAN')
    return stdout.match(/(?<=^! ).* was skipped.*/gm)
  }
  const [links, wholeFolder, inside] = await Promise.all([
    skipped({ home, cwd }),
    skipped({ home: linked, cwd }),
    skipped({ home: '../home', cwd: join(repository, 'src') }),
  ])
  const reasons = [/^by-folder.*outside its own/, /^hard.*by a link/, /^reach.*outside its own/, /^soft.*by a link/]
  expect(links).toEqual(reasons.map((reason) => expect.stringMatching(reason)))
  expect(wholeFolder).toEqual([expect.stringMatching(/^c\.ts.*by a link/)])
  expect(inside).toEqual([expect.stringMatching(/^inner\.ts.*inside the project/)])
})

test("a DSH home that is a link, in the user's home folder, loads when DSH starts there", async () => {
  const user = folder()
  cpSync(homeWith({ 'yes.ts': commandOf('yes') }), join(user, 'dots'), { recursive: true, verbatimSymlinks: true })
  symlinkSync(join(user, 'dots'), join(user, '.dsh'))
  const { stdout, stderr } = await headless('/yes', { home: join(user, '.dsh'), cwd: user, env: { HOME: user } })
  expect([stdout.trim(), stderr]).toEqual(['yes ran', ''])
})

test("the installed types check the examples with the manual's tsconfig, and catch a mistake", () => {
  const wrong = TALLY.replace('session.get(settings.limit)', 'session.get(settings.limit).length')
  const home = homeWith({ 'tsconfig.json': TSCONFIG, 'tally.ts': TALLY, 'ticket.ts': TICKET, 'wrong.ts': wrong }, 'web')
  const features = featuresIn(home)
  const tsc = (...flags) =>
    Bun.spawnSync([process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags], {
      cwd: features,
    }).stdout.toString()
  expect(tsc()).toMatch(/^wrong\.ts.*'length' does not exist on type 'number'\.\n$/)

  rmSync(join(features, 'wrong.ts'))
  writeFiles(features, {
    ...EXAMPLES,
    'folders.tsx': FOLDERS,
    'old.ts': UPGRADED.replace(/.*typebox'/, "import { Type } from 'dsh-proctor/kit'"),
  })
  for (const name of ['node', 'react'].map((one) => `node_modules/@types/${one}`)) {
    writeFiles(features, { 'node_modules/@types/.keep': '' })
    symlinkSync(join(ROOT, name), join(features, name))
  }
  expect(tsc('--skipLibCheck', 'false')).toBe('')
})
