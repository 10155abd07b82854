// Elements are built from strings only as text, never as markup.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(label: string, onClick: () => void, className = "") {
  const made = element("button", className, label);
  made.addEventListener("click", onClick);
  return made;
}

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Keeps the choice if it is still there. */
export function setOptions(select: HTMLSelectElement, names: string[], chosen = select.value) {
  select.replaceChildren();
  for (const name of names) select.add(new Option(name, name, false, name === chosen));
}

/** Shows a long list a part at a time. */
export function fillList<Item>(
  list: HTMLElement,
  items: Item[],
  draw: (item: Item) => HTMLElement,
  step: number,
) {
  list.replaceChildren();
  const showFrom = (start: number) => {
    const drawn = items.slice(start, start + step).map(draw);
    list.append(...drawn);
    const left = items.length - start - step;
    if (left > 0) {
      const more = element("li", "more");
      const showMore = () => {
        more.remove();
        showFrom(start + step)[0]
          ?.querySelector("button")
          ?.focus();
      };
      more.append(button(`Show more (${left} left)`, showMore));
      list.append(more);
    }
    return drawn;
  };
  showFrom(0);
}
