// The slider, the review queue's keys, and search in a static site. Every page works without these.

document.documentElement.classList.add("has-script");

function slide(form) {
  const slider = form.querySelector("input");
  const panel = document.getElementById("rescored");
  const digits = { minimumFractionDigits: 2 };
  let isBusy = false;

  // One request at a time, and always for the latest value.
  async function rescore() {
    isBusy = true;
    const value = slider.value;
    const url = new URL(location);
    url.searchParams.set("strictness", value);
    try {
      const html = await (await fetch(url)).text();
      const page = new DOMParser().parseFromString(html, "text/html");
      panel.replaceChildren(...page.getElementById("rescored").childNodes);
      history.replaceState(null, "", url);
    } catch {
      panel.textContent = panel.dataset.failed;
    }
    isBusy = false;
    if (slider.value !== value) rescore();
  }

  slider.addEventListener("input", () => {
    const shown = Number(slider.value).toLocaleString(document.documentElement.lang, digits);
    form.querySelector("output").value = shown;
    if (!isBusy) rescore();
  });
}

function review(cards) {
  const current = () => document.activeElement.closest(".card");
  const place = Number(location.hash.match(/^#place-(\d+)$/)?.[1] ?? 1);
  cards[Math.min(Math.max(place, 1), cards.length) - 1].focus({ preventScroll: place === 1 });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.name === "words") {
      if (event.key === "Escape") current().focus();
      return;
    }
    const step = { j: 1, k: -1 }[event.key];
    const controls = [...(current()?.querySelectorAll("[data-key]") ?? [])];
    const control = controls.find((one) => one.dataset.key === event.key);
    if (step) {
      const next = cards[current() ? cards.indexOf(current()) + step : 0];
      if (next) next.focus();
      else document.querySelector(`a[rel=${step > 0 ? "next" : "prev"}]`)?.click();
    } else if (control) {
      event.preventDefault();
      control.click();
      control.form?.elements.words.focus();
    }
  });
}

function sift(field) {
  const plain = (text) => text.normalize("NFKD").replace(/\p{Mn}/gu, "").toLowerCase();
  field.addEventListener("input", () => {
    const words = plain(field.value).split(/\s+/);
    for (const row of document.querySelectorAll(".stories > li")) {
      row.hidden = !words.every((word) => plain(row.textContent).includes(word));
    }
  });
}

document.querySelectorAll("#strictness").forEach(slide);
document.querySelectorAll("#sift").forEach(sift);
if (document.querySelector(".card")) review([...document.querySelectorAll(".card")]);
