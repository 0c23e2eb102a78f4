/** Tokens, requests and prefix changes of each feature, on one scripted task: three failing runs, a fix and a pass. */
import { headless } from '../support/installed.ts'
import { bash, rewrite } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'
import { requestTokens, tokens } from '../support/tokens.ts'
import { ALL_ON, bareHome, table } from './report.ts'

const OFF = { ponytail: { mode: 'off' }, router: { mode: 'off' } }
const pua = (settings) => ({ ...OFF, pua: { enabled: true, ...settings } })
const SETUPS = {
  'Receipts and evolver only': OFF,
  'PUA lean': pua({ fidelity: 'lean' }),
  'PUA balanced': pua(),
  'PUA full': pua({ fidelity: 'full' }),
  'PUA balanced, P9 mode': pua({ mode: 'p9' }),
  'PUA balanced, integrity guard': pua({ integrityGuard: true }),
  Ponytail: { router: OFF.router },
  Router: { ponytail: OFF.ponytail },
  Everything: ALL_ON,
}

const cwd = folder()
const RUN = bash('node --test --test-reporter=dot 2>&1 | grep -v ms\\)')

async function run(task, options) {
  writeFiles(cwd, failing)
  // The opening call gives the router its tools back, so that hidden tools do not offset what is added.
  const script = [bash('ls'), RUN, RUN, RUN, rewrite('sum.js', FIXED), bash('node --test'), 'Done.']
  const { requests, code, stderr } = await headless(task, { script, cwd, ...options })
  if (code !== 0) throw new Error(stderr)
  const prefixes = requests.map(({ system, body }) => system + JSON.stringify(body.tools))
  return {
    standing: requestTokens(requests[1]),
    appended: Math.max(...requests.slice(1).map(({ ours }) => tokens(ours))),
    requests: requests.length,
    changes: prefixes.filter((prefix, at) => at > 0 && prefix !== prefixes[at - 1]).length,
  }
}

const TASKS = ['Fix the failing test in sum.js', '修复 sum.js 里失败的测试']
const home = bareHome()
const bare = [await run(TASKS[0], { home }), await run(TASKS[1], { home })]
const rows = []
for (const [name, config] of Object.entries(SETUPS)) {
  const [en, zh] = [await run(TASKS[0], { config }), await run(TASKS[1], { config })]
  const added = [en.standing - bare[0].standing, zh.standing - bare[1].standing]
  rows.push([name, ...added, Math.max(en.appended, zh.appended), en.requests - bare[0].requests, en.changes])
}
table(
  ['Setup', 'Tokens a request, English', 'Chinese', 'Largest appended message', 'Extra requests', 'Prefix changes'],
  rows,
)
console.log(`\nBare DSH: ${bare[0].standing} tokens, ${bare[0].requests} requests, ${bare[0].changes} prefix changes.`)
