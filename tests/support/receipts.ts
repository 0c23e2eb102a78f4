/** Holds a receipt to the schema that ships, with a validator that is not ours. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './paths.ts'

const { default: Ajv } = await import(Bun.resolveSync('ajv', join(ROOT, 'tests/dsh')))
/** The shipped schema allows fields that later releases add. This one allows none. */
const closed = (_key, value) => (value?.type === 'object' ? { ...value, additionalProperties: false } : value)
const validate = new Ajv().compile(JSON.parse(readFileSync(join(ROOT, 'docs/receipt.schema.json'), 'utf8'), closed))

/** Parses a receipt, and throws unless it fits. */
export function parseReceipt(json) {
  const receipt = JSON.parse(json)
  if (!validate(receipt)) throw new Error(JSON.stringify(validate.errors))
  return receipt
}
