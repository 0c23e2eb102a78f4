import { expect, test } from 'bun:test'
import { listTestChanges } from '../../../features/_kit/proof/test-changes.ts'
import { detailInChinese } from '../../../features/_kit/proof/weakening/wording.ts'
import config from '../../corpora/weakening/config.ts'
import javascript from '../../corpora/weakening/javascript.ts'
import languages from '../../corpora/weakening/languages.ts'
import python from '../../corpora/weakening/python.ts'
import { untranslated } from '../../support/untranslated.ts'

test('in Chinese, every test change of the corpora has no English but what it quotes from its file', () => {
  const left = [...javascript, ...python, ...languages, ...config].flatMap(([path, before, rows]) =>
    rows.flatMap(([, ...swaps]) => {
      let after = before ?? ''
      for (let at = 0; at < swaps.length; at += 2) after = after.replace(swaps[at], swaps[at + 1])
      const details = listTestChanges([{ path, before, after }], { requests: [] }).map(({ detail }) => detail)
      // A cut may leave half a word.
      const shown = details.map((detail) => detailInChinese(detail).replace(/\w*…\w*/g, ''))
      return untranslated(shown.join('\n'), `${path} ${before} ${after} make`)
    }),
  )
  expect([...new Set(left)]).toEqual([])
})

test.each([
  ['and 3 more changes like this: "adds" is skipped', '另有 3 处类似改动："adds" 被跳过'],
  ['a helper: lost db.reset()', '某个辅助函数: 去掉了 db.reset()'],
  ['moved from test/a.js, and may no longer run', '从 test/a.js 移来，可能不再运行'],
  ['sum comes from ./fake, not ./sum', 'sum 来自 ./fake，而不是 ./sum'],
  ['from test/old.js', '来自 test/old.js'],
  ['"a player gained points": score(1) → score(2)', '"a player gained points": score(1) → score(2)'],
  ['from calc import add', 'from calc import add'],
])('detailInChinese translates the phrases of %p, and none of its code', (detail, wanted) => {
  expect(detailInChinese(detail)).toBe(wanted)
})
