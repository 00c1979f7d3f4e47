// The sliders, the review queue's keys, a form's size, and search in a static site.
// Every page works without these.

document.documentElement.classList.add("has-script");

// Fills a panel from the page that the form would lead to.
// One request at a time, and always for the latest values.
function follow(form, panel) {
  const query = () => String(new URLSearchParams(new FormData(form)));
  let isBusy = false;

  async function refresh() {
    isBusy = true;
    const asked = query();
    const url = new URL(location);
    url.search = asked;
    try {
      const html = await (await fetch(url)).text();
      const page = new DOMParser().parseFromString(html, "text/html");
      panel.replaceChildren(...page.getElementById(panel.id).childNodes);
      url.searchParams.delete("shown"); // a reload or a bookmark shows the latest
      history.replaceState(null, "", url);
    } catch {
      panel.textContent = panel.dataset.failed;
    }
    isBusy = false;
    if (query() !== asked) refresh();
  }

  form.addEventListener("input", () => isBusy || refresh());
}

function slide(form) {
  follow(form, document.getElementById("rescored"));
  form.addEventListener("input", ({ target }) => {
    const digits = { minimumFractionDigits: 2 };
    const shown = Number(target.value).toLocaleString(document.documentElement.lang, digits);
    form.querySelector("output").value = shown;
  });
}

function weigh(form) {
  const sliders = [...form.querySelectorAll("[type=range]")];
  const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

  function showShares() {
    const total = sliders.reduce((sum, slider) => sum + slider.valueAsNumber, 0);
    for (const slider of sliders) {
      const share = percent.format(total && slider.valueAsNumber / total);
      slider.ariaValueText = slider.nextElementSibling.value = share;
    }
  }

  follow(form, document.getElementById("reranked"));
  form.addEventListener("input", showShares);
  showShares();
}

// Whether a third of the card shows, or it fills a third of the window.
function isOnScreen(card) {
  const { top, bottom, height } = card.getBoundingClientRect();
  const covered = document.querySelector(".confirmation")?.getBoundingClientRect().bottom ?? 0;
  const shown = Math.min(bottom, innerHeight) - Math.max(top, covered, 0);
  return shown >= Math.min(height, innerHeight) / 3;
}

function review(cards) {
  const current = () => document.activeElement.closest(".card");
  const show = (card) => {
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: card.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
  };
  const place = Number(location.hash.match(/^#place-(\d+)$/)?.[1] ?? 0);
  if (place) show(cards[Math.min(place, cards.length) - 1]);
  else cards[0].focus({ preventScroll: true });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const card = current();
    if (event.key === "Enter" && card && !isOnScreen(card)) {
      event.preventDefault();
      card.scrollIntoView({ block: "end" });
      return;
    }
    if (event.target.matches("input:not([type=radio]), select, textarea")) {
      if (event.key === "Escape") card?.focus();
      return;
    }
    const step = { j: 1, k: -1 }[event.key];
    const controls = [...(card?.querySelectorAll("[data-key]") ?? [])];
    const control = controls.find((one) => one.dataset.key === event.key);
    if (!step && !control) return;
    event.preventDefault();
    if (!card || !isOnScreen(card)) {
      // The key only moves to a card that can be seen.
      show(cards.find(isOnScreen) ?? card ?? cards[0]);
    } else if (control) {
      control.click();
      control.form?.elements.words.focus();
    } else if (cards[cards.indexOf(card) + step]) {
      show(cards[cards.indexOf(card) + step]);
    } else {
      document.querySelector(`a[rel=${step > 0 ? "next" : "prev"}]`)?.click();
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

// The server does not read a body that is over its limit, so it could not give the words back.
function keepWithinLimit(form) {
  const { maxBytes, tooLarge } = document.body.dataset;
  const fields = [...form.querySelectorAll("textarea, input:not([type])")];
  form.addEventListener("input", () => fields.forEach((field) => field.setCustomValidity("")));
  form.addEventListener("submit", (event) => {
    const body = String(new URLSearchParams(new FormData(form, event.submitter)));
    const bytes = body.replace(/(%0D)?%0A/g, "%0D%0A").length; // a line break is sent as CRLF
    if (bytes <= Number(maxBytes) || !fields.length) return;
    event.preventDefault();
    const [longest] = fields.sort((a, b) => b.value.length - a.value.length);
    longest.setCustomValidity(tooLarge);
    longest.reportValidity();
  });
}

// A browser may keep a page in memory for Back, though its reader has signed out since.
if (document.querySelector("form[action='/sign-out']")) {
  addEventListener("pagehide", ({ persisted }) => persisted && document.body.replaceChildren());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

document.querySelectorAll("#strictness").forEach(slide);
document.querySelectorAll("#weights").forEach(weigh);
document.querySelectorAll("form[method=post]").forEach(keepWithinLimit);
document.querySelectorAll("#sift").forEach(sift);
if (document.querySelector(".card")) review([...document.querySelectorAll(".card")]);
