// Pages are built from nodes and never from markup, so whatever is in the data stays text.

export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    // The content security policy forbids a style attribute, and allows this.
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value !== undefined) node.setAttribute(name, value);
    else if (present(value)) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter(present));
  return node;
}

export const present = (value) => value !== undefined && value !== null && value !== false;

export function icon(name) {
  const node = document.querySelector("nav .icon").cloneNode(true);
  node.firstChild.setAttribute("href", `/static/icons.svg#${name}`);
  return node;
}
