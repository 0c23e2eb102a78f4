import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { languageOf, proseOf } from '../../../features/_kit/language/prose.ts'

const TRACE = `Traceback (most recent call last):
  File "/srv/shop/cart.py", line 8, in total
ValueError: the list of items is empty and that is not allowed`

describe('proseOf', () => {
  test.each([
    ['a code fence', 'Before\n```js\nconst words = 1\n```\nAfter', 'Before\nAfter'],
    ['a fence inside a longer one', 'Before\n````\n```\nwords\n```\n````\nAfter', 'Before\nAfter'],
    ['a fence left open', 'Before\n~~~\nwords', 'Before'],
    ['inline code', 'Call `do it` or ```do that``` now', 'Call or now'],
    ['a block quote', '> their words\nMine', 'Mine'],
    ['a Python trace', `${TRACE}\nAny idea?`, 'Any idea?'],
    ['a JavaScript trace', 'Look\nTypeError: x is null\n    at run (/a/b.js:1:2)', 'Look'],
    ['log lines', '2026-01-02 10:00:00 server is up\n[WARN] disk is full\nWhy?', 'Why?'],
    ['paths and URLs', 'See src/a/b.ts, C:\\x\\y and https://example.com/a?b=1 or main.py.', 'See , and or .'],
    ['Markdown marks', '## Title\n- **bold** item', 'Title\nbold item'],
  ])('drops %s', (_, text, prose) => expect(proseOf(text)).toBe(prose))

  test.each([
    'Use Node.js, e.g. version 22.1',
    'Read and/or write',
    'Error handling is next',
    'Add a type for {"a": 1}',
  ])('keeps "%s"', (text) => expect(proseOf(text)).toBe(text))

  test('keeps a question typed on the line of an error', () => {
    expect(proseOf('TypeError: x is null 这个怎么办')).toBe('这个怎么办')
  })

  test('normalises quotes, width, line ends and a BOM', () => {
    expect(proseOf('\ufeffＩｔ’s “ok”\r\n好，「行」？')).toBe('It\'s "ok"\n好,"行"?')
  })

  test('reads both ends of a huge message, even when the cut falls inside a fence', () => {
    expect(proseOf(`First\n\`\`\`\n${'some words\n'.repeat(200_000)}\`\`\`\nLast`)).toBe('First\nLast')
  })

  test('gives nothing of what is fenced', () => {
    const code = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('```'))
    fc.assert(
      fc.property(code, (text) => proseOf(`Mine\n\`\`\`\n${text}\n\`\`\``) === 'Mine'),
      { seed: 1 },
    )
  })
})

describe('languageOf', () => {
  test.each([
    ['fix it', 'en'],
    ['OK', 'en'],
    ['Change the label to “确认删除这条记录吗”', 'en'],
    ['What does 用户不存在 mean?', 'en'],
    ['Why this?\n[ERROR] 数据库连接失败，请检查配置是否正确', 'en'],
    ['修一下', 'zh'],
    ['請幫我看看', 'zh'],
    ['"修复登录"', 'zh'],
    ['sidebar scroll 改用 ease', 'zh'],
    ['为什么报 Cannot read properties of undefined', 'zh'],
    [`这是怎么了\n${TRACE}`, 'zh'],
    ['', undefined],
    ['👍 123', undefined],
    ['`npm test` src/index.ts', undefined],
    [TRACE, undefined],
  ])('%j is %p', (text, language) => expect(languageOf(text)).toBe(language))
})
