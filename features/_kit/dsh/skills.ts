/** DSH's skills: offering them to one agent, and the form in which the model knows a loaded one. */
import type { AgentPort } from './agent.ts'

export interface Skill {
  name: string
  description: string
  content: string
  /** Whether the model sees it in its catalogue and may load it. */
  listed: boolean
}

declare module './types.ts' {
  interface Services {
    skills: { register(skill: object): () => void }
  }
}

/** Gives this agent alone some skills, and returns what takes them away. `/name` inside a message loads one. */
export function addSkills(agent: AgentPort, skills: readonly Skill[]): () => void {
  const registry = agent.raw.ctx.get('skills')
  const removers = skills.map(({ listed, ...skill }) =>
    registry?.register({ ...skill, source: 'bundled', invocation: { modelInvocable: listed, userInvocable: true } }),
  )
  return () => {
    for (const remove of removers) remove?.()
  }
}

/** A skill in the block that DSH's catalogue tells the model to follow and not to load again. */
export function skillBlock({ name, content }: Skill): string {
  return `<skill_content name="${name}">\n<skill_instructions>\n${content}\n</skill_instructions>\n</skill_content>`
}
