// What the scripts of all pages share. Text reaches a page only through textContent.
const find = (selector, within = document) => within.querySelector(selector);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function element(tag, className = '', text = '') {
  return Object.assign(document.createElement(tag), {className, textContent: text});
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

