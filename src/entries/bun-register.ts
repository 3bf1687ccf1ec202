// What `unplugin-php-native/register` is under Bun, which has no use for Node's hooks.
import { bunPlugin } from '../../plugin-bun/bun.ts'
import type { BunGlobal } from '../../plugin-bun/types.ts'

declare const Bun: BunGlobal

Bun.plugin(bunPlugin())
