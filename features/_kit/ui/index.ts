/** What built-in features use of this layer: the browser kit beyond `dsh-proctor/kit`. */
export { settingsChanged } from './chat.tsx'
export { showRefused } from './focus.ts'
export { blocks, options, Parts } from './frame.tsx'
export type { Query } from './list.tsx'
export { openTurn, useArrivals } from './navigation.ts'
export { ReceiptDetails, ReceiptLine, Section } from './receipt.tsx'
export { SettingsForm } from './settings-form.tsx'
export { TONES } from './views.tsx'
