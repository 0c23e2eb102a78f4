import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { isJsTest, jsDefinitionsOf } from '../../../features/_kit/proof/reach/js-definitions.ts'

const word = fc.stringMatching(/^w[a-z]{1,6}$/)
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof({ maxDepth: 3 }, word, fc.tuple(word, fc.array(tie('tree'), { minLength: 1, maxLength: 3 }))),
}))

test('every test is found under the titles of its suites, whatever the indentation, quotes and line ends', () => {
  const styles = [fc.constantFrom('  ', '    ', '\t'), fc.constantFrom("'", '"', '`'), fc.constantFrom('\n', '\r\n')]
  fc.assert(
    fc.property(fc.array(tree, { maxLength: 3 }), ...styles, (trees, indent, quote, end) => {
      const block = (call, title, lines) => [
        `${call}(${quote}${title}${quote}, () => {`,
        ...lines.map((line) => indent + line),
        '})',
      ]
      const write = (one) =>
        Array.isArray(one) ? block('describe', one[0], one[1].flatMap(write)) : block('it', one, ['curried(1)(2)'])
      const titles = (one) => (Array.isArray(one) ? one[1].flatMap(titles).map((rest) => `${one[0]} ${rest}`) : [one])
      const found = jsDefinitionsOf(trees.flatMap(write).join(end)).filter(isJsTest)
      expect(found.map(({ title }) => title)).toEqual(trees.flatMap(titles))
    }),
    { seed: 1, numRuns: 100 },
  )
})

test.each([
  ['export async function tax() {}', ['tax']],
  ['export const tax: Rule = async (net) => round(net)', ['tax']],
  ['const tax = net => round(net)', ['tax']],
  ['Cart.prototype.tax = function () { round() }', ['tax']],
  ['exports.RATES = [1, 2]', ['RATES']],
  ['import { tax as levy, sum } from "./shop"', ['levy']],
  ['const rates = load()', undefined],
  ['const rates = (() => load())()', undefined],
  ['module.exports = function () {}', undefined],
  ['export default function tax() {}', undefined],
])('%s is run through the names %j', (code, names) => {
  expect(jsDefinitionsOf(code).map((one) => one.names)).toEqual([names])
})
