import { expect, test } from 'bun:test'
import { boot } from '../support/in-process.ts'
import { headless, installedHome, web } from '../support/installed.ts'
import { bash, call, rewrite } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'
import { writeFiles } from '../support/scratch.ts'

const LOOK_UP = { path: 'rules.md', section: 'The iceberg' }
const FOUND = 'One fault is often the visible part'

test('headless: a mode and a flavor file shape the task, and the reports count it', async () => {
  const home = installedHome()
  writeFiles(home, {
    'proctor/flavors/pirate.yml': 'emoji: 🦜\nmethod: Chart the course first.\n',
    'proctor/flavors/bad.yml': 'tone: Loud.\n',
  })
  const { code, stderr, requests, cwd } = await headless('/pua p7 Fix the failing test', {
    home,
    files: failing,
    config: { pua: { flavor: 'pirate', feedbackFrequency: 1 } },
    script: [call('pua_reference', LOOK_UP), rewrite('sum.js', FIXED), bash('node --test'), 'Fixed; the tests pass.'],
  })
  expect(code).toBe(0)
  expect(requests[0].system).toContain('## Mode: Design first (P7)')
  expect(requests[0].ours).toContain('🦜『pirate』 Chart the course first.')
  expect(requests[1].fresh).toContain(FOUND)
  expect(stderr.match(/Skipped the flavor .*bad\.yml/g)).toHaveLength(1)
  expect(stderr).not.toContain('/pua survey')

  const reports = {
    kpi: "This workspace's last session\n  Proven: 1 of 1 (100%)",
    'team-status': `${requests[0].sessionId} · ended`,
    flavor: 'pirate 🦜',
  }
  for (const [command, answer] of Object.entries(reports)) {
    const run = await headless(`/pua ${command}`, { home, cwd })
    expect([run.code, run.stdout, run.requests]).toEqual([0, expect.stringContaining(answer), []])
  }

  const answers = {
    '味道 华为': '🔴『华为』',
    ding: '📌『Ding』',
    'survey 5 good': '1 answer, mean 5.0',
    offline: 'reminders are off',
    'reap-orphans': 'No subagent',
  }
  const dsh = await boot({ home, cwd })
  for (const [command, answer] of Object.entries(answers)) {
    const { kind, text } = await (await dsh.open()).command(`/pua ${command}`)
    expect([kind, text, dsh.requests]).toEqual(['success', expect.stringContaining(answer), []])
  }
})

test("web: pua_reference comes and goes with PUA in every preset, Code Mode's too", async () => {
  const { open, model, requests } = await web()
  const program = { code: `return await tools.pua_reference(${JSON.stringify(LOOK_UP)})`, description: 'Read a rule' }
  for (const preset of ['standard', 'minimal', 'cordis', 'code']) {
    const chat = await open(preset)
    model.script.push(preset === 'code' ? call('run_code', program) : call('pua_reference', LOOK_UP), 'ok', 'ok')
    await chat.command('/pua on')
    await chat.prompt('Why does sum.js crash?')
    expect(requests.at(-2).ours).toContain('🔴『Huawei』')
    expect(requests.at(-1).fresh).toContain(FOUND)
    await chat.command('/pua off')
    await chat.prompt('thanks')
    const { system, body } = requests.at(-1)
    expect(system + JSON.stringify(body.tools)).not.toMatch(/pua_reference|# PUA/)
  }
})
