import { expect, spyOn, test } from 'bun:test'
import modules from 'node:module'
import * as hostKit from '../../../features/_kit/api/public.ts'
import { loadDropped } from '../../../features/_kit/runtime/loader.ts'
import { VIEW_EXPORTS } from '../../../features/_kit/runtime/provided.ts'
import * as views from '../../../features/_kit/ui/public.ts'
import { MANUAL } from '../../support/manual.ts'
import { folder, later } from '../../support/scratch.ts'

test.each([{}, { 'features/notes.md': '', 'features/_draft.ts': '' }])('no hook is installed for %j', async (files) => {
  const register = spyOn(modules, 'registerHooks')
  later(() => register.mockRestore())
  expect((await loadDropped(folder(files), [])).dropped).toEqual([])
  expect(register).not.toHaveBeenCalled()
})

test('a features folder that cannot be listed is named', async () => {
  const { dropped } = await loadDropped(folder({ features: '' }), [])
  expect(dropped).toMatchObject([{ name: 'features', problem: expect.stringContaining('ENOTDIR') }])
})

test("a dropped-in file can import each of the browser's exports", () => {
  expect(VIEW_EXPORTS.toSorted()).toEqual(Object.keys(views).sort())
})

test('the manual names every value that the kit exports', () => {
  expect(Object.keys({ ...hostKit, ...views }).filter((name) => !MANUAL.includes(`\`${name}\``))).toEqual([])
})
