import { expect, test } from 'bun:test'
import * as blockers from '../../../features/_kit/language/words/blockers.ts'
import { has, hitsOf, passageOf } from '../../../features/_kit/language/words/cues.ts'
import * as replies from '../../../features/_kit/language/words/replies.ts'
import * as requests from '../../../features/_kit/language/words/requests.ts'
import { rowsOf } from '../../corpora/load.ts'

test('a group is searched only in a text that holds its key, and the key is no cue', () => {
  const cues = [/one/, [/key/, /two/]]
  expect(hitsOf('two one key', cues).map((hit) => hit.words)).toEqual(['two', 'one'])
  expect(has('two', cues)).toBe(false)
  expect(has('key', cues)).toBe(false)
})

test('no key hides a cue of its group', () => {
  const texts = [...rowsOf('replies'), ...rowsOf('requests')].map(({ text }) => passageOf(text).plain)
  const groups = [blockers, replies, requests].flatMap(Object.values).flat().filter(Array.isArray)
  const hidden = groups.flatMap(([key, ...cues]) => texts.filter((text) => !key.test(text) && has(text, cues)))
  expect(groups.length).toBeGreaterThan(0)
  expect(hidden).toEqual([])
})
