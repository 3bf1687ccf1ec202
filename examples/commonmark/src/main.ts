import { Converter } from '../vendor/autoload.php?native'

const markdown = process.argv[2] ?? '# Hello\n\n- [x] Call PHP from *TypeScript*\n- [ ] ~~Write a wrapper~~'

await using converter = new Converter({ html_input: 'escape' })
await using rendered = await converter.convert(markdown)
const html: string = await rendered.getContent()
process.stdout.write(html)
