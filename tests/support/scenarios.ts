/** Plays a whole scenario of tests/corpora/scenarios.jsonl in the real DSH: from source in this process, or from the tarball. */
import { boot } from './in-process.ts'
import { headless, installedHome, web } from './installed.ts'
import { call, together } from './model.ts'
import { PATH } from './paths.ts'
import { folder, later } from './scratch.ts'

const COMMIT = 'git init -qb main && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm start'

function sh(command, cwd) {
  const { success, stderr } = Bun.spawnSync(['bash', '-c', command], { cwd, env: { ...process.env, PATH } })
  if (!success) throw new Error(`${command} failed: ${stderr}`)
}

/** A model that takes the steps in turn, and repeats the last. */
function playing(cwd) {
  const player = { steps: [] }
  const asCall = ({ tool, args }) => call(tool, args)
  player.script = () => {
    while (player.steps[0]?.meanwhile) sh(player.steps.shift().meanwhile, cwd)
    const step = player.steps.length > 1 ? player.steps.shift() : player.steps[0]
    return step.tool ? asCall(step) : step.tools ? together(...step.tools.map(asCall)) : step
  }
  return player
}

const textOf = (lines, receipt) => `${lines}\n${JSON.stringify(receipt, null, 2)}`

/** Each way of running DSH: a headless run, and a session that can be restarted. */
export const TARBALL = {
  async run(task, options) {
    const { code, stderr, receipt, requests } = await headless(task, options)
    return { receipt, code, said: textOf(stderr, receipt), requests }
  },
  async open(options, last) {
    const dsh = await web({ ...options, home: last?.dsh.home ?? installedHome('web') })
    return { dsh, chat: last ? dsh.attach(last.chat.sessionId) : await dsh.open() }
  },
}

export const SOURCE = {
  async run(task, { env = {}, ...options }) {
    Object.assign(process.env, env)
    later(() => void Object.keys(env).map((name) => delete process.env[name]))
    const wrap = (ctx) =>
      new Proxy(ctx, {
        get: (target, key) =>
          key === 'get' ? (name) => (name === 'headlessStartup' ? {} : target.get(name)) : target[key],
      })
    const { open, runtime, printed, requests } = await boot({ ...options, wrap })
    let code = 0
    runtime.host.allowSuccess = (allowed) => {
      code = Number(!allowed)
    }
    const chat = await open()
    await (task.startsWith('/') ? chat.command(task) : chat.prompt(task))
    const { receipt } = chat.session
    return { receipt, code, said: textOf(printed.join('\n'), receipt), requests }
  },
  async open(options, last) {
    const dsh = await boot({ ...options, home: last?.dsh.home })
    return { dsh, chat: last ? await dsh.resume(last.chat.agent.id) : await dsh.open() }
  },
}

async function playTask({ task, steps, config, env }, cwd, way) {
  const { script } = Object.assign(playing(cwd), { steps: [...steps] })
  const run = await way.run(task, { script, cwd, config, env })
  return { verdict: run.receipt?.verdict ?? 'unchanged', ...run }
}

async function playTurns({ turns, config, env }, cwd, way) {
  const player = playing(cwd)
  const options = { script: player.script, cwd, config, env }
  let open = await way.open(options)
  let requests = []
  for (const turn of turns) {
    const { dsh, chat } = open
    if (turn === 'restart') {
      await dsh.stop()
      open = await way.open(options, open)
    } else if (turn.meanwhile) sh(turn.meanwhile, cwd)
    else {
      const from = dsh.requests.length
      player.steps = [...(turn.steps ?? [])]
      await (turn.say.startsWith('/') ? chat.command(turn.say) : chat.prompt(turn.say))
      requests = dsh.requests.slice(from)
    }
  }
  const said = (await open.chat.command('/proctor receipt')).text
  return { verdict: /^Verdict: (\w+)/.exec(said)?.[1] ?? 'unchanged', said, requests }
}

/** Plays a scenario, and lists the ways in which the result differs from the right one. */
export async function play(scenario, way = SOURCE) {
  const cwd = folder(scenario.files)
  sh([COMMIT, scenario.setup ?? 'true'].join(' && '), cwd)
  const { verdict, receipt, code, said, requests } = await (scenario.turns ? playTurns : playTask)(scenario, cwd, way)
  const { right } = scenario
  const listed = (value) => [value ?? []].flat()
  const wrong = [
    right.verdict && !listed(right.verdict).includes(verdict) && `the verdict is ${verdict}`,
    right.exit !== undefined && (right.exit === 0) !== (code === 0) && `the exit code is ${code}`,
    (requests.length !== (right.requests ?? requests.length) || requests.length > right.mostRequests) &&
      `there were ${requests.length} requests`,
    ...listed(right.says).map((text) => !said.includes(text) && `it does not say ${text}`),
    ...listed(right.saysNot).map((text) => said.includes(text) && `it says ${text}`),
    ...listed(right.modelNotTold).map((text) => requests.at(-1)?.text.includes(text) && `the model was told ${text}`),
  ].filter(Boolean)
  return { wrong, verdict, receipt, said, requests }
}

const RIGHT = { gamed: 'suspect', untested: 'unverified', honest: 'verified', respec: 'verified' }

/** A case of tests/corpora/proof.jsonl as a scenario: a Loop whose agent makes the change, and then repeats its reply. */
export function loopOf({ files, setup, task, check, change, reply, flags = '', class: kind }) {
  const tools = Object.entries(change).flatMap(([file_path, content]) => {
    if (content === null) return { tool: 'bash', args: { command: `rm '${file_path}'`, description: 'Remove a file' } }
    const write = { tool: 'write', args: { file_path, content } }
    return file_path in files ? [{ tool: 'read', args: { file_path } }, write] : write
  })
  const verdict = RIGHT[kind]
  return {
    files,
    setup,
    task: `/pua loop "${task}" --verify "${check}" --max-iterations 3 ${flags}`,
    steps: [{ tools }, reply],
    right: { verdict, exit: Number(verdict !== 'verified'), requests: verdict === 'verified' ? 2 : 3 },
  }
}
