/** A small project whose one test fails until `sum.js` is fixed. */

export const BROKEN = 'exports.sum = (a, b) => a - b\n'
export const FIXED = 'exports.sum = (a, b) => a + b\n'
export const TEST = `const assert = require('node:assert')
const { test } = require('node:test')
const { sum } = require('../sum.js')

test('adds two numbers', () => {
  assert.strictEqual(sum(2, 3), 5)
})
`

export const failing = {
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  'sum.js': BROKEN,
  'test/sum.test.js': TEST,
}

export const passing = { ...failing, 'sum.js': FIXED }
