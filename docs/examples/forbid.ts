/**
 * Denies the shell commands that you list, wherever they stand in a command line. It catches slips, and is no sandbox.
 *
 * The model sees the reason for a denial. Cost: none until then.
 */
import { type Kit, type Setting, Type } from 'dsh-proctor/kit'

export const settings = {
  commands: {
    key: 'forbid.commands',
    schema: Type.Array(Type.String(), { default: ['git push', 'npm publish'] }),
    panel: 'other',
    label: { en: 'Forbidden commands', zh: '禁止的命令' },
    help: { en: 'Each is a program, then words among its arguments.', zh: '每项是程序名，后跟其参数中出现的词。' },
  },
} satisfies Record<string, Setting>

export function apply(kit: Kit): void {
  kit.on('call', (session, { plan }) => {
    const rule = session.get(settings.commands).find((line) => {
      const [program, ...words] = line.split(/\s+/)
      return plan?.steps.some((step) => step.program === program && words.every((word) => step.args.includes(word)))
    })
    if (!rule) return undefined
    const text = { en: `Leave \`${rule}\` to the user.`, zh: `\`${rule}\` 请留给用户执行。` }
    return { rank: 'integrity', rule: 'forbidden-command', facts: rule, text }
  })
  kit.on('status', (session) => [
    { label: settings.commands.label, value: session.get(settings.commands).join(', ') || '-' },
  ])
}
