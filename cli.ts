#!/usr/bin/env node

/** The program `dsh-proctor`, which needs no DSH. */

import { supplementNode } from './features/_kit/base/older-node.ts'
import { declaredSettings } from './features/_kit/runtime/catalog.ts'
import { discover } from './features/_kit/runtime/discover.ts'
import { main } from './features/verify/program.ts'
import { version } from './package.json'

supplementNode()
process.exitCode = await main(process.argv.slice(2), { version, settings: declaredSettings(await discover()) })
