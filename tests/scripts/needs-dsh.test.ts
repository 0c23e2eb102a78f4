import { expect, test } from 'bun:test'
import { join, relative } from 'node:path'
import { needsDsh, testFiles } from '../../scripts/needs-dsh.ts'
import { folder } from '../support/scratch.ts'

test('a test file needs DSH if any chain of imports leads to a module that starts it', () => {
  const root = folder({
    'tests/support/in-process.ts': '',
    'tests/support/installed.ts': '',
    'tests/support/scenario.ts': "export * from './installed.ts'",
    'tests/support/one.ts': "import './two.ts'",
    'tests/support/two.ts': "import './one.ts'",
    'tests/direct.test.ts': "import { boot } from './support/in-process.ts'; boot()",
    'tests/deep/through.test.ts': "import '../support/scenario.ts'",
    'tests/late.test.ts': "await import('./support/installed.ts')",
    'tests/circle.test.ts': "import './support/one.ts'; import 'node:fs'; import '../features/loop.tsx'",
    'tests/quoted.test.ts': 'const text = "import \'./support/installed.ts\'"',
  })
  const found = testFiles(root).map((file) => [relative(join(root, 'tests'), file), needsDsh(file)])
  expect(Object.fromEntries(found)).toEqual({
    'direct.test.ts': true,
    'deep/through.test.ts': true,
    'late.test.ts': true,
    'circle.test.ts': false,
    'quoted.test.ts': false,
  })
})
