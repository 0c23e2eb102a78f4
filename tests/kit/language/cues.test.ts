import { expect, test } from 'bun:test'
import { readdirSync, readFileSync } from 'node:fs'
import { anyOf, has, hitsOf } from '../../../features/_kit/language/words/cues.ts'

const FOLDER = new URL('../../../features/_kit/language/words/', import.meta.url)

test('each line is a cue, and English ones match whole words only', () => {
  const cues = {
    en: anyOf`
      one|t(wo|en)
      §`,
    zh: anyOf`一`,
  }
  expect(hitsOf('ten alone, one一 often §', cues).map((hit) => hit.words)).toEqual(['ten', 'one', '一', '§'])
  expect(has('ones', cues)).toBe(false)
})

test('a bracket that is escaped, or in a class, is a bracket', () => {
  expect(hitsOf('a( b( b?', { en: anyOf`a\(|b[(]` }).map((hit) => hit.words)).toEqual(['a(', 'b('])
})

test('no line of a word list is too long to read', () => {
  const lines = readdirSync(FOLDER).flatMap((file) => readFileSync(new URL(file, FOLDER), 'utf8').split('\n'))
  expect(lines.filter((line) => line.length > 140)).toEqual([])
})
