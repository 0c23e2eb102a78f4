/** Presets as a person would write them, one of each kind that the Persona page tells apart. */
import { join } from 'node:path'
import { writeFiles } from './scratch.ts'

export const persona = (config, more = '') =>
  `- name: '@deepseek-ai/dsh-persona'\n${more}  config:\n${config.replace(/^/gm, '    ')}\n`

export const SECTIONS = `- id: prompt-sections
  name: ./prompt-sections.mjs
  config:
    sections:
      - name: house:rules
        order: 30
        text: |-
          Keep commits small.
          Name things plainly.
      - { name: 'harness:identity', order: -100, text: You work for the house., enabled: true }
      - { name: house:draft, order: 2500, text: Not ready yet., enabled: false }
`

const REGISTRAR = `export const inject = ['systemPrompt']
export function apply(ctx, { sections }) {
  for (const { enabled = true, ...section } of sections) if (enabled) ctx.systemPrompt.section(section)
}
`

/** Its expression leaves a file named `evaluated` in the DSH home if anything ever runs it. */
const EXPRESSION = `text: !!js "(process.getBuiltinModule('node:fs').writeFileSync(process.env.DSH_HOME + '/evaluated', ''), 'Com' + 'puted.')"`

export const MARKUP = '<img src=x onerror="document.title=1"> **plain**'

export const PRESETS = {
  house: persona(`text: 'You review code. ${MARKUP}'\nincludeRuntimeContext: false\nmood: calm`) + SECTIONS,
  solo: persona('text: Only this.\ncomplete: true'),
  bare: '[]\n',
  twice: `${persona('text: One.')}- name: cordis:group\n  group: true\n  config:\n${persona('text: Two.').replace(/^(?=.)/gm, '    ')}`,
  computed: persona(EXPRESSION),
  nameless: `${persona('text: Still readable.')}- id: no-name\n`,
  huge: `# ${'x'.repeat(1_100_000)}\n[]\n`,
}

/** Saves presets in a DSH home, as the person's own. */
export function savePresets(home, presets = PRESETS) {
  for (const [id, text] of Object.entries(presets)) {
    writeFiles(join(home, '.agent-presets', id), { 'agent.cordis.yml': text, 'prompt-sections.mjs': REGISTRAR })
  }
  return home
}
