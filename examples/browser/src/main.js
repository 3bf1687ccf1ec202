import { render } from './markdown.php?native'

const editor = document.querySelector('textarea')
const preview = document.querySelector('article')
const status = document.querySelector('output')

async function update() {
  try {
    const { html, words } = await render(editor.value.toWellFormed())
    preview.innerHTML = html
    status.value = `Words: ${words}`
  } catch (error) {
    status.value = error.message
  }
}

editor.addEventListener('input', update)
update()
