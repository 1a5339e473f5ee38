// The lines, texts and figures that the review server holds.

async function request(path, query = {}, body) {
  const token = new URLSearchParams(location.search).get("token");
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${path}?${new URLSearchParams({ ...query, token })}`, options).catch(() => {
    throw new Error(`${body ? "Not saved: the" : "The"} server does not answer. Is “spacy-metaphor review” still running?`);
  });
  if (response.ok) return response;
  const refusal = response.status === 403 ? "Open the address that “spacy-metaphor review” printed last." : response.statusText;
  const { error, page } = await response.json().catch(() => ({ error: `${body ? "Not saved. " : ""}${refusal}` }));
  throw Object.assign(new Error(error), { page, isFinal: [400, 409].includes(response.status) });
}

const call = async (...parts) => (await request(...parts)).json();

const source = {
  start() {
    follow($("#narrowing"));
    startReview();
  },
  async showFigures(query, isCurrent) {
    const { screen, name } = here();
    fill($("#narrowing"), query);
    const { html } = await call(`screen/${name}`, query);
    if (isCurrent()) screen.innerHTML = html; // The server's templates have escaped every value.
  },
  lines: (query, limit) => call("lines", { ...query, limit }),
  page: (part = 0) => call(`part/${part}`),
  find: async (id) => (await call("find", { id })).part,
  async save(query, format) {
    say("Writing the file…");
    download(await (await request(`lines.${format}`, query)).blob(), `lines.${format}`);
    say();
  },
};
