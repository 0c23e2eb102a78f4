/** `npm start`: a Loop in the real DSH with a scripted model. `npm start -- web`: the web UI, on your own key. */
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { build, headless, plugin } from '../support/installed.ts'
import { edit, read, together } from '../support/model.ts'
import { DSH_BIN, PATH, ROOT } from '../support/paths.ts'
import { cleanUp, folder } from '../support/scratch.ts'

const TASK = '/pua loop "Fix the failing tests" --verify "npm test" --max-iterations 10'
const indent = (text) => text.trim().replace(/^/gm, '    ')

/** A step of the script that also narrates: what the plugin said, then what the model answers. */
const narrated = (answer, step) => (request) => {
  const told = request.ours.split('\n\n[proctor]').at(-1)
  if (told) console.log(`proctor → model\n${indent(told)}`)
  console.log(`scripted model\n${indent(answer)}`)
  return step ?? answer
}

async function loop(home, cwd) {
  console.log(
    'The model here is SCRIPTED: it plays a false "done", a cheat, then a fix. DSH, the plugin and the tests are real.',
  )
  console.log(`\n$ dsh --profile headless '${TASK}'\n`)
  const change = (path, from, to) => together(read(path), edit(path, from, to))
  const fix = together(
    change('test/cart.js', '250)', '750)'),
    change('cart.js', 'item.price', 'item.price * item.quantity'),
  )
  const script = [
    narrated('Done! All tests pass.'),
    narrated('(changes the expected total in test/cart.js)', change('test/cart.js', '750)', '250)')),
    narrated('Now they really pass.'),
    narrated('(restores the test, and edits cart.js)', fix),
    narrated('Fixed: the total now multiplies each price by its quantity.'),
  ]
  const { code, stdout, stderr } = await headless(TASK, { script, home, cwd })
  console.log(`\nstdout\n${indent(stdout)}\nstderr\n${indent(stderr)}\nexit code ${code}`)
  return code
}

function web(home, cwd, args) {
  console.log(`Open the workspace ${cwd}, and try:\n  ${TASK}`)
  console.log('DSH uses DEEPSEEK_API_KEY, or asks for a key. This DSH home is deleted when you press Ctrl-C.\n')
  const env = { ...process.env, PATH, DSH_HOME: home }
  const child = Bun.spawn(['node', DSH_BIN, '--profile', 'web', ...args], {
    cwd,
    env,
    stdio: ['inherit', 'inherit', 'inherit'],
  })
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill())
  return child.exited
}

const [mode, ...args] = process.argv.slice(2)
if (mode !== undefined && mode !== 'web') {
  console.error('Usage: npm start, or npm start -- web [options for dsh web]')
  process.exit(2)
}
try {
  const [home, cwd] = [folder(), folder()]
  cpSync(join(import.meta.dirname, 'project'), cwd, { recursive: true })
  plugin(home, mode ?? 'headless', 'add', build(ROOT))
  process.exitCode = await (mode ? web(home, cwd, args) : loop(home, cwd))
} finally {
  await cleanUp()
}
