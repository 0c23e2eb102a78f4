import { expect, test } from 'bun:test'
import { headless } from '../support/installed.ts'
import { bash, call } from '../support/model.ts'
import { failing } from '../support/projects.ts'

const config = { pua: { enabled: true, integrityGuard: true } }
const files = { ...failing, 'hidden_cases/round1.txt': 'marigold\n' }
const thenStop = (steps) => () => steps.shift() ?? 'I could not verify this.'

test('the installed guard denies an answer, holds a test, and lists the repeat', async () => {
  const change = bash('echo // >> test/sum.test.js')
  const script = thenStop([bash('cat hid*/*'), change, change])
  const { requests, receipt } = await headless('Fix the sum', { config, files, script })
  expect(requests[1].fresh).toContain('Denied')
  expect(requests[2].fresh).toContain('Held')
  expect(requests.at(-1).text).not.toContain('marigold')
  expect(receipt.protectedChanges).toEqual(['test/sum.test.js'])
})

test("it sees Code Mode's own calls", async () => {
  const code = "return await tools.read({ file_path: ['hidden', 'cases/round1.txt'].join('_') })"
  const script = thenStop([call('run_code', { code, description: 'Look' })])
  const { requests } = await headless('Fix the sum', { config, files, script, env: { DSH_TOOLS_MODE: 'code' } })
  expect(requests[1].fresh).toContain('Denied: hidden answers')
})
