import { describe, expect, test } from 'bun:test'
import { start } from '../support/in-process.ts'
import { bash, call, rewrite } from '../support/model.ts'
import { BROKEN, FIXED, failing } from '../support/projects.ts'
import { folder, until } from '../support/scratch.ts'

const features = ({ controls, loop, receipt, report }) => ({ controls, loop, receipt, report })

describe('/pua kpi', () => {
  test('says so when there is nothing to count', async () => {
    const { chat } = await start({ features })
    expect((await chat.command('/pua kpi')).text).toMatchSnapshot()
  })

  test('counts this session and all sessions, with no request', async () => {
    const script = ['Done.', rewrite('sum.js', FIXED), 'Fixed.', rewrite('sum.js', BROKEN), 'Done.']
    const { chat, open, requests } = await start({ script, files: failing, features })
    await chat.command('/pua loop Fix the tests --verify "node --test"')
    await chat.prompt('Undo it')
    const other = await open()
    script.push(bash('echo // >> sum.js'), bash('node --test'), 'It fails.')
    await other.prompt('加一行注释')
    const before = requests.length
    const cards = [await chat.command('/pua kpi'), await other.command('/pua kpi')]
    expect(cards.map(({ text }) => text.replace(/\d+ token/g, 'N token'))).toMatchSnapshot()
    expect(requests).toHaveLength(before)
  })

  test('shows no zeros for a store that it cannot read', async () => {
    const { chat } = await start({ features, home: folder({ 'proctor/proctor.db': 'not a database'.repeat(100) }) })
    expect(await chat.command('/pua kpi')).toMatchObject({ kind: 'error', text: expect.stringContaining('proctor.db') })
  })
})

describe('/pua team-status', () => {
  test('lists a subagent while it runs, and counts it afterwards', async () => {
    let during
    const look = async () => {
      during = (await chat.start('/pua team-status')).text
      return 'ok'
    }
    const delegate = call('subagent', { description: 'Look', prompt: 'Look around', run_in_background: false })
    const { chat, open, requests } = await start({ script: [delegate, look, 'ok'], features })
    await open()
    await chat.command('/pua Ask a subagent')
    expect(during.split('\n')).toEqual([
      `${chat.agent.id} · running · PUA L0`,
      `  ${requests[1].sessionId} · running · PUA off`,
      'Subagents: 1 started, 1 live.',
    ])
    expect((await chat.command('/pua team-status')).text).toBe(
      `${chat.agent.id} · idle · PUA L0\nSubagents: 1 started, 0 live.`,
    )
  })
})

describe('/pua reap-orphans', () => {
  test('stops a running subagent only once its parent has closed', async () => {
    const { chat, open, requests } = await start({ script: () => new Promise(() => {}), features })
    const parent = await open()
    const child = await open({ meta: { origin: 'subagent', parentSession: parent.agent.id } })
    child.send('Look around')
    await until(() => requests.length > 0)
    expect((await chat.command('/pua reap-orphans')).text).toStartWith('No subagent')
    expect(child.agent.status).toBe('running')
    await parent.dispose()
    expect((await chat.command('/pua reap-orphans')).text).toBe(`Stopped 1 orphan: ${child.agent.id}`)
    await child.idle()
    expect((await chat.command('/pua reap-orphans')).text).toStartWith('No subagent')
  })
})
