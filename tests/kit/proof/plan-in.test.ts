import { afterAll, expect, test } from 'bun:test'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { planIn } from '../../../features/_kit/proof/plan-in.ts'
import { folder, writeFiles } from '../../support/scratch.ts'

const { HOME } = process.env
afterAll(() => {
  process.env.HOME = HOME
  delete process.env.PROJECTS
})

test.each([
  ['~/other', 'HOME/other', 'elsewhere'],
  ['"$PROJECTS/other"', 'HOME/other', 'elsewhere'],
  ['$HOME/shop', '.', undefined],
  ['$PROJECTS/shop/web', 'web', undefined],
  ['$HOME/link/web', 'web', undefined],
  ['"$(git rev-parse --show-toplevel)/web"', 'web', undefined],
  ['`git rev-parse --show-toplevel`', '.', undefined],
  ['"$(pwd)"/web', 'web', undefined],
  ['"$(realpath web)"', 'web', undefined],
  ['web && cd "$OLDPWD"', '.', undefined],
  ['. && TOP=$(pwd) && cd /tmp && cd "$TOP/web"', 'web', undefined],
  ['/tmp/x && TOP=$PWD && cd - && cd $TOP', '/tmp/x', 'elsewhere'],
  ['$NEVER_SET', '$NEVER_SET', undefined],
])('a check after cd %s', (typed, dir, ranOn) => {
  const home = folder()
  writeFiles(home, { 'shop/web/a.js': '', 'other/a.js': '' })
  symlinkSync(join(home, 'shop'), join(home, 'link'))
  Object.assign(process.env, { HOME: home, PROJECTS: home })
  const [{ check }] = planIn(join(home, 'shop'), `cd ${typed} && pytest`, 'bash').checks
  expect([check.scope.dir.replace(home, 'HOME'), check.ranOn]).toEqual([dir, ranOn])
})
