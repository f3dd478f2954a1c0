// Build the page. Text only ever goes in as text; the one piece of markup is a typeset formula.

function element(description, attributes = {}, ...children) {
  const [tag, ...classes] = description.split(".");
  const made = document.createElement(tag || "div");
  if (classes.length) made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

const button = (kind, text, onclick, more = {}) =>
  element(`button.${kind}`, { type: "button", onclick, ...more }, text);

function icon(outline) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

const iconButton = (kind, label, outline, onclick) =>
  button(`icon.${kind}`, icon(outline), onclick, { "aria-label": label, title: label });

function prose(pieces) {
  return pieces.map((piece) => {
    if (typeof piece === "string") return piece.replace(/(?<!\n)\n(?!\n)/g, " ");
    const formula = element(piece.display ? "span.formula.display" : "span.formula");
    formula.innerHTML = piece.svg;
    return formula;
  });
}

// Unchanged text is left alone, so that it stays selected and a screen reader does not repeat it.
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

const grouped = (count) => count.toLocaleString("en-US");

// A browser may refuse a file any storage, and the page must still work.
function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(`linreg-gui ${key}`, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(`linreg-gui ${key}`));
  } catch {
    return null;
  }
}
