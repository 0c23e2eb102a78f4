import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { fill } from '../../../features/_kit/api/braces.ts'
import { dshPackage } from '../../support/in-process.ts'

test('braces are filled and refused exactly as DSH does it', async () => {
  const { renderPrompt } = await dshPackage('dsh-system-prompt')
  const variables = { model: '{{cwd}}$&' }
  const unit = fc.constantFrom('{', '}', '{{', '}}', 'model', '{{model}}', ' ', 'toString')
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const filled = fill(text, variables)
      const render = () => renderPrompt({ sections: [{ name: 'a', text }], variables })
      if (filled.refused.length > 0) expect(render).toThrow()
      else expect(filled.text).toBe(render())
    }),
    { seed: 7, numRuns: 3000 },
  )
})
