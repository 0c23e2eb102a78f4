import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { readArguments, readOptions } from '../../../features/_kit/shell/flags.ts'
import { splitGit } from '../../../features/_kit/shell/git.ts'

const read = (line, clusters) =>
  [...readArguments(line.split(' '), (flag) => flag === '-e' || flag === '--file', clusters)]
    .map(({ flag = '', value = '' }) => `${flag}:${value}`)
    .join(' ')

test.each([
  ['a -e x --file=y=z -run -', false, ':a -e:x --file:y=z -run: :-'],
  ['--file -e -- b', false, '--file:-e --: :b'],
  ['-rne x -eY=1 a', true, '-r: -n: -e:x -e:Y=1 :a'],
  ['-e', true, '-e:'],
])('readArguments() reads %j, clusters %p', (line, clusters, expected) => expect(read(line, clusters)).toBe(expected))

test('readArguments() loses no word and reads none twice', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('a', '-', '--', '-e', '-v', '--x=1', '')), (args) => {
      const words = [...readArguments(args, (flag) => flag === '-e')].flatMap(({ flag, value, at }) =>
        flag === '-e' && value !== undefined ? [flag, value] : args[at],
      )
      expect(words).toEqual(args)
    }),
    { seed: 1 },
  )
})

test('readOptions() takes all that follows -- for operands', () => {
  expect(readOptions(['-r', 'a', '--', '-b']).operands).toEqual(['a', '-b'])
})

test.each([
  ['-C a -C b --no-pager log -1', { dir: 'a/b', name: 'log', rest: ['-1'], isPlain: true }],
  ['-c color.ui=never status', { name: 'status', isPlain: true }],
  ['-c core.pager=./x log', { name: 'log', isPlain: false }],
  ['--git-dir x --work-tree=y rm a', { name: 'rm', rest: ['a'], isPlain: false }],
])('splitGit() reads %j', (line, expected) => expect(splitGit(line.split(' '))).toMatchObject(expected))
