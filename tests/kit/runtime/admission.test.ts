import { describe, expect, test } from 'bun:test'
import { Type } from 'dsh-proctor/kit'
import { admit } from '../../../features/_kit/runtime/admission.ts'
import { Runtime } from '../../../features/_kit/runtime/runtime.ts'
import { folder, later, storeFolder } from '../../support/scratch.ts'

const TEXT = { en: 'a', zh: 'a' }
const setting = (key, more) => ({
  key,
  schema: Type.Integer({ default: 1 }),
  panel: 'other',
  label: TEXT,
  help: TEXT,
  ...more,
})
const command = (name, more) => ({ name, about: TEXT, run: () => name, ...more })
const never = () => new Promise(() => undefined)

/** A feature that takes one name of each kind. */
const takes = (name) => ({
  settings: { size: setting(`${name}.size`, { project: name }) },
  commands: [command(name)],
  apply(kit) {
    kit.rpc(name, Type.Object({}), () => name)
    kit.section(name, 1, () => name)
    kit.guidance(name, () => [name])
    kit.share(name, () => name)
    kit.on('status', () => [{ label: TEXT, value: name }])
  },
})

async function started(files, { config, home = storeFolder(), ms = 5000 } = {}) {
  const builtIn = { router: takes('router') }
  const runtime = new Runtime({ home, print() {} }, builtIn, config)
  later(() => runtime.dispose())
  await runtime.start()
  const dropped = Object.entries(files).map(([name, feature]) => ({
    name,
    file: `${name}.ts`,
    ...(feature ? { feature } : { problem: 'broken' }),
  }))
  await admit(runtime, builtIn, dropped, ms)
  return runtime
}

const faults = ({ registry }) => registry.features.flatMap(({ name, fault }) => (fault ? `${name}: ${fault}` : []))

/** Who holds each kind of name. */
const holders = (runtime) => [
  runtime.settings.all.flatMap(({ key }) => (key.endsWith('.size') ? key.split('.')[0] : [])),
  runtime.commands.roots().map(({ name }) => name),
  [...runtime.registry.endpoints.keys()].filter((name) => name !== 'page'),
  [...runtime.registry.writers.keys()],
  runtime.registry.sections.map(({ name }) => name),
  runtime.registry.guidance.map(({ name }) => name),
  runtime.registry.emit('status', {}).map(({ value }) => value[0].value),
]

describe('a dropped-in file leaves nothing behind, and frees its names for the next', () => {
  const then = (more) => ({
    apply(kit) {
      takes('mine').apply(kit)
      return more(kit)
    },
  })
  test.each([
    [then((kit) => kit.rpc('router', Type.Object({}), () => 1)), 'endpoint router is already declared by router'],
    [then((kit) => kit.section('router', 1, () => '')), 'section router is already declared by router'],
    [then((kit) => kit.guidance('router', () => [])), 'guidance router is already declared by router'],
    [then((kit) => kit.share('router', () => 1)), 'shared router is already declared by router'],
    [then((kit) => kit.section('My_Own', 1, () => '')), 'section My_Own needs a name in kebab-case'],
    [then((kit) => kit.section('own', () => '')), 'a number for its order'],
    [then((kit) => kit.on('reciept', () => 1)), 'there is no hook "reciept", only open,'],
    [then((kit) => kit.on('open')), 'the open hook must be a function'],
    [then(() => Promise.reject(new Error('no ink'))), 'no ink'],
    [{ commands: [command('own', { aliases: ['router'] })] }, 'command /router is already declared by router'],
    [{ commands: [command('own'), command('own')] }, 'command /own is already declared by bad'],
    [{ commands: [command('own', { aliases: 'mine' })] }, 'a list for aliases'],
    [{ commands: [command('Own')] }, 'lower-case words'],
    [{ commands: [null] }, 'needs run()'],
    [{ commands: {} }, 'commands must be an array'],
    [{ settings: { a: setting('Router.Size') } }, 'setting Router.Size is already declared by router'],
    [{ settings: { a: setting('pua.enabled') } }, 'already declared by the kit'],
    [{ settings: { a: setting('own.a', { project: 'router' }) } }, 'project key router is already declared'],
    [{ settings: { a: setting('own.a', { panel: 'mine' }) } }, 'needs a panel, one of basics'],
    [{ settings: { a: setting('own.a', { schema: { type: 'number', default: 1 } }) } }, 'a schema made with Type'],
    [{ settings: { a: setting('own.a', { choices: () => JSON.parse('') }) } }, 'JSON'],
    [{ settings: { a: null } }, 'needs a key like group.name'],
    [{ settings: 'all' }, 'settings must be an object'],
  ])('%#', async (flaw, reason) => {
    const runtime = await started({ bad: { ...takes('mine'), ...flaw }, mine: takes('mine') })
    expect(faults(runtime)).toEqual([expect.stringContaining(reason)])
    expect(faults(runtime)[0]).toStartWith('bad: ')
    expect(holders(runtime)).toEqual(Array(7).fill(['router', 'mine']))
  })
})

test('of two files that take one name, the earlier wins', async () => {
  const runtime = await started({ a: { commands: [command('same')] }, b: { commands: [command('same')] } })
  expect(faults(runtime)).toEqual(['b: command /same is already declared by a.ts'])
})

test('an apply that waits or spins is given up on, and what it registers later counts for nothing', async () => {
  let late
  const waits = (kit) => {
    late = kit
    return never()
  }
  const spins = () => {
    for (;;);
  }
  const runtime = await started({ waits: { apply: waits }, spins: { apply: spins } }, { ms: 50 })
  takes('late').apply(late)
  expect(faults(runtime)).toEqual(['waits', 'spins'].map((name) => `${name}: it did not finish loading within 0.05 s`))
  expect(holders(runtime)).toEqual(Array(7).fill(['router']))
})

test.each([
  ['status', 'fine', 'a list of { label, value }'],
  ['status', [{ label: TEXT }], 'a list of { label, value }'],
  ['stop', 'Go on.', '{ rank, rule, text }'],
  ['stop', Promise.resolve({ rank: 'top', rule: 'a', text: 'a' }), '{ rank, rule, text }'],
  ['call', { rank: 'integrity', rule: 'a', text: { en: 'a' } }, '{ rank, rule, text }'],
  ['instruction', {}, 'a string or { en, zh }'],
  ['fact', 3, undefined],
  ['open', 'anything', undefined],
])('a %s hook that answers %j never reaches its reader', async (hook, answer, wanted) => {
  const runtime = await started({ odd: { apply: (kit) => kit.on(hook, () => answer) } })
  const answers = await runtime.registry.ask(hook, {})
  expect(answers.filter(({ feature }) => feature === 'odd')).toEqual([])
  expect(faults(runtime)).toEqual(wanted ? [expect.stringContaining(wanted)] : [])
})

test.each([
  ['sections', 'text', (kit) => kit.section('odd', 1, () => TEXT), 'section odd gave {"en":"a","zh":"a"}'],
  ['sections', 'text', (kit) => kit.section('odd', 1, async () => 'a'), 'section odd gave a promise'],
  ['guidance', 'texts', (kit) => kit.guidance('odd', () => 'a'), 'guidance odd gave "a"'],
  ['guidance', 'texts', (kit) => kit.guidance('odd', () => [TEXT]), 'a list of strings'],
])('one of the %s whose %s is of the wrong kind disables its feature alone', async (list, read, apply, reason) => {
  const runtime = await started({ odd: { apply } })
  const given = runtime.registry[list].flatMap((one) => runtime.registry.guard(one.feature, () => one[read]({})))
  expect(given).toEqual(['router', undefined])
  await Bun.sleep(0)
  expect(faults(runtime)).toEqual([expect.stringContaining(reason)])
})

describe("the row's config", () => {
  const check = async (config, files = { mine: takes('mine') }, home = undefined) => {
    const { settings } = await started(files, { config, home })
    settings.checkConfig(Object.keys(files).filter((name) => !files[name]))
    return settings
  }

  test('is there for a file, already in its apply', async () => {
    let seen
    const apply = (kit) => {
      seen = kit.settings.lookup('mine.size')
    }
    const { unused } = await check({ mine: { size: '4' } }, { mine: { ...takes('mine'), apply } })
    expect([seen, unused]).toEqual([{ value: 4, layer: 'config' }, []])
  })

  test.each([
    [{ pua: { enabeld: true } }, 'Did you mean pua.enabled?'],
    [{ pau: { enabled: true } }, 'Did you mean pua.enabled?'],
    [{ pua: { nothing: true } }, 'There is no setting pua.nothing'],
    [{ routr: { other: 1 } }, 'There is no setting routr.other'],
    [{ enabled: true }, 'Did you mean pua.enabled?'],
    [{ mine: { sise: 1 } }, 'Did you mean mine.size?'],
    [{ mine: { size: 'big' } }, 'mine.size cannot be "big"'],
    [['pua'], 'it must be a map'],
  ])('is refused for %j', async (config, problem) => {
    await expect(check(config)).rejects.toThrow(problem)
  })

  test('is ignored for a file that is gone, unreadable or skipped, whatever its value', async () => {
    const faulty = { settings: { a: setting('pua.mine') }, apply: 1 }
    const config = { gone: { size: 1 }, routes: { size: 1 }, pua: { mine: 'big', enabled: true } }
    const settings = await check(config, { routes: undefined, faulty })
    expect(settings.unused).toEqual(['gone.size', 'routes.size', 'pua.mine'])
    expect(settings.lookup('pua.enabled').value).toBe(true)
  })

  test('is ignored for a key that a removed file declared, though it reads like a slip, and its saved default lasts', async () => {
    const [home, config] = [folder(), { pua: { enable: 2 } }]
    const files = { mine: { settings: { a: setting('pua.enable') }, apply() {} } }
    ;(await check(config, files, home)).save({ 'pua.enable': 3 })
    const without = await check(config, {}, home)
    without.save({ 'pua.enabled': true })
    expect(without.unused).toEqual(['pua.enable'])
    expect(without.usable({ 'pua.enable': 3, 'pua.enabled': true })).toEqual({ 'pua.enabled': true })
    expect((await check(config, files, home)).lookup('pua.enable')).toEqual({ value: 3, layer: 'saved' })
  })
})
