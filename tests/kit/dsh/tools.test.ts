import { describe, expect, test } from 'bun:test'
import { jobState, startingFrom, toolOutcome, toolUse } from '../../../features/_kit/dsh/tools.ts'

describe('a session that changes directory', () => {
  test.each([
    ['bash', { command: 'ls', description: 'List', workdir: '../b' }, '/p/b'],
    ['bash', { command: 'ls' }, undefined],
    ['terminal_send', { text: 'ls' }, undefined],
    ['grep', { pattern: 'x' }, '/p/a'],
    ['read', { file_path: '/etc/hosts' }, '/etc/hosts'],
    ['todo_write', {}, undefined],
  ])('starts %s %j from %s', (name, args, expected) => {
    const { command, path } = startingFrom('/p/a', toolUse({ name, arguments: args }))
    expect(command?.workdir ?? path).toBe(expected)
  })
})

describe('later results', () => {
  const outcome = (value) => toolOutcome(toolUse({ name: 'bash', arguments: { command: 'make' } }), { value })

  test.each([
    ['boom\n[Command finished with exit code 2]', 2],
    ['[Command finished with exit code 127]', 127],
    ['[exit code: 3]\n[Command finished with exit code 0]', 0],
    ['boom\n[exit code: 3]', 3],
    ['fine', 0],
    ['Your command timed out after 300 seconds\n[Command timed out or OOM]\nThe shell was reset.', null],
  ])('of a persistent shell: %j exited with %p', (text, exitCode) => {
    expect(outcome(text).exitCode).toBe(exitCode)
  })

  test('of a command that the person killed are no failure of the agent', () => {
    const killed = { kind: 'foreground', exitCode: null, stdout: { text: '' }, stderr: { text: '' } }
    expect([outcome({ ...killed, stopped: 'by the user' }).aborted, outcome(killed).aborted]).toEqual([true, false])
  })

  test.each([
    ['exit code: 1', 1],
    ['exit code: 1; [sandbox: file access denied]', null],
    ['exit code: 0; [sandbox: file access denied]', 0],
    ['signal: SIGTERM', null],
  ])('of a job: %j is %p', (detail, exitCode) => {
    expect(jobState({ id: 'bash-1', status: 'completed', detail }).exitCode).toBe(exitCode)
  })

  test("of DSH's newer tools change no files, unless they can", () => {
    const readers = ['present', 'working_directory', 'session_search', 'wait_agent', 'cordis_inspect', 'plugin_market']
    const more = ['cordis_inspect_query', 'user_terminal_read', 'user_terminal_list', 'list_session', 'list_workspace']
    const writers = ['plugin_manager', 'enter_worktree', 'apply_patch', 'subagent_oar', 'im_read_file', 'edit']
    expect([...readers, ...more, ...writers].filter((name) => toolUse({ name, arguments: {} }).mayWrite)).toEqual(
      writers,
    )
  })

  test('of a patch are the changes that it made before it stopped', () => {
    const use = toolUse({ name: 'apply_patch', arguments: { input: '*** Delete File: a' } })
    const done = [{ changes: [{ before: 'a\n', after: null }] }, { changes: [{ before: null, after: 'b\n' }] }]
    const of = (operations) => toolOutcome(use, { value: { operations: [...operations, { status: 'skipped' }] } })
    expect([of(done), of([])]).toEqual([{ kind: 'edit', before: 'a\n', after: 'b\n' }, { kind: 'other' }])
  })
})
