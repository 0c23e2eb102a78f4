import { expect, test } from 'bun:test'
import { PATH, PLAIN_PATH } from '../support/paths.ts'
import { passing } from '../support/projects.ts'
import { folder } from '../support/scratch.ts'

const scripted = (scripts, more) => ({ 'package.json': JSON.stringify({ scripts, ...more }) })
const SAYS = { test: "echo 'it'\\''s out'; echo err >&2; exit 3" }

test.each([
  ['a failing script', 'npm test', scripted(SAYS)],
  ['a package with a name', 'npm test', scripted(SAYS, { name: 'a', type: 'module' })],
  ['one with a version too', 'npm test', scripted(SAYS, { name: 'a', version: '1.0.0' })],
  ['a script that runs another', 'npm test', scripted({ test: 'npm run lint && cat', lint: 'echo fine' })],
  ['an installed program', 'npm run a', { ...scripted({ a: 'a.sh' }), 'node_modules/.bin/a.sh': '#!/bin/sh\npwd' }],
  [
    "an option of Node's test runner",
    'npm test',
    { ...passing, ...scripted({ test: 'node --test --test-reporter=dot' }) },
  ],
  ['a missing program', 'npm test', scripted({ test: 'no-such-tool' })],
  ['a missing script', 'npm run lint', scripted(SAYS)],
  ['a broken manifest', 'npm test', { 'package.json': '{' }],
  ['arguments', "npm test -- 'a b'", scripted({ test: 'echo' })],
  ['a script before', 'npm test', scripted({ ...SAYS, pretest: 'echo first' })],
  ['a setting in a file', 'npm test', { ...scripted(SAYS), '.npmrc': 'script-shell=true' }],
  ['a setting in a variable', 'npm_config_script_shell=true npm test', scripted(SAYS)],
  [
    'a workspace',
    'cd a && npm test',
    { ...scripted({}, { workspaces: ['a'] }), 'a/package.json': scripted(SAYS)['package.json'] },
  ],
])("the tests' npm answers as the real one does for %s", (_name, command, files) => {
  const cwd = folder(files)
  const run = (PATH) => {
    const env = { ...process.env, PATH, HOME: folder(), npm_config_update_notifier: 'false' }
    const { exitCode, stdout, stderr } = Bun.spawnSync(['sh', '-c', command], { cwd, env, stdin: Buffer.from('in') })
    return [exitCode, `${stdout}`, `${stderr}`.replace(/\S+-debug-\d+\.log/, '')]
  }
  expect(run(PATH)).toEqual(run(PLAIN_PATH))
})
