/** The parts of DSH's browser API that the kit touches. Nothing outside this file and mount.ts knows them. */
import type { ComponentType } from 'react'
import type { RpcResult } from '../dsh/types.ts'
import type { RpcAnswer } from '../registry.ts'

export interface Slot {
  name: string
  id?: string
  key?: string
  order?: number
  label?(): string
}

/** A Cordis context in the page. A service may be read only where it was injected. */
export interface Client {
  plugin(plugin: { name: string; inject: string[]; apply(ctx: Client): unknown }): unknown
  effect(start: () => () => unknown): unknown
  slots: {
    inject(name: string, register: () => () => void): unknown
    register<Props>(slot: Slot, view: ComponentType<Props>): () => void
  }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
  connection: { rpc: { call(channel: string, endpoint: string, payload: unknown): Promise<RpcResult> } }
}

/** Sends one call to the host half. */
export async function send(ctx: Client, endpoint: string, input: object): Promise<RpcAnswer> {
  const result = await ctx.connection.rpc.call('/proctor', endpoint, input)
  if (!result.ok) throw new Error(result.error.message)
  return result.value as RpcAnswer
}
