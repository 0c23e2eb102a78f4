import { expect, test } from 'bun:test'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pages } from '../../scripts/docs.ts'
import { ROOT } from '../support/paths.ts'

const read = (path) => readFileSync(join(ROOT, path), 'utf8')
const manual = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))

test('the generated pages are current; `bun run docs` rewrites them', async () => {
  for (const [name, text] of Object.entries(await pages())) expect(read(`docs/${name}`)).toBe(text)
})

test.each(['README.md', 'README.zh.md'])('%s leads to every page', (readme) => {
  expect(manual.filter((page) => !read(readme).includes(`(${page})`))).toEqual([])
})

test('every link between files leads somewhere', () => {
  const broken = ['README.md', 'README.zh.md', ...manual].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
      .map(([, path]) => join(dirname(page), path))
      .filter((path) => !existsSync(join(ROOT, path))),
  )
  expect(broken).toEqual([])
})
