/** The language of the page: DSH's, unless `pua.language` pins one for the session or for all. */
import { createContext, useContext } from 'react'
import { type Lang, say, type Words } from '../text.ts'
import { call } from './data.ts'
import type { PageInfo } from './serve.ts'
import { Signal } from './signal.ts'

/** The language of everything inside one of the plugin's places on the page. */
export const Language = /* @__PURE__ */ createContext<Lang>('en')

/** DSH's language, and the pinned one by session id, with the default under the empty string. */
export const languages = /* @__PURE__ */ new Signal<{ host: Lang; pins: Record<string, Lang | null> }>({
  host: 'en',
  pins: {},
})

/** The language for a session, or with no id for the settings pages. */
export function languageFor(sessionId = ''): Lang {
  const { host, pins } = languages.get()
  return pins[sessionId in pins ? sessionId : ''] ?? host
}

/** Asks which language is pinned, and tells the session which one the page is in. Call it after a setting changes. */
export async function syncLanguage(sessionId = ''): Promise<void> {
  const input = { sessionId, lang: languages.get().host }
  // Without an answer the page stays in the language that it has.
  const { pins } = await call<PageInfo>('page', input).catch(() => ({ pins: {} }))
  const known = languages.get()
  if (Object.entries(pins).some(([id, pin]) => known.pins[id] !== pin))
    languages.set({ ...known, pins: { ...known.pins, ...pins } })
}

/** The function that picks this place's language from `Words`. */
export function useSay(): (words: Words) => string {
  const lang = useContext(Language)
  return (words) => say(words, lang)
}
