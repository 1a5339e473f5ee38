// The fields in which a coder changes the chosen mark.

function showFields() {
  const { line } = chosen;
  $("#extent").hidden = line.unit !== "expression";
  $("[data-do=read]").hidden = here().name !== "lines";
  for (const input of $$("#edit input")) {
    input.parentElement.hidden = line.unit !== "expression" && !("ofWords" in input.parentElement.dataset);
    if (input !== document.activeElement) input.value = line[input.name] ?? "";
  }
}

/** A few small letters stand for the first label that begins so. Anything else is taken as typed. */
function typedValue(input) {
  const typed = input.value.trim(), labels = [...input.list?.options ?? []].map((option) => option.value);
  const begins = (label) => typed && label.toLowerCase().startsWith(typed);
  const value = labels.find((label) => label.toLowerCase() === typed.toLowerCase()) ?? labels.find(begins) ?? typed;
  if (settings.fields.find((field) => field.key === input.name)?.kind !== "scale") return value;
  if (!labels.includes(value)) throw new Error(`Not saved: choose one of ${labels.join(", ")}.`);
  return Number(value);
}

function startField(input) {
  const isLabel = Boolean(input.list?.options.length), isRemark = ["note", "codes"].includes(input.name);
  let line, before;
  input.onfocus = () => {
    // Keys that are still waiting may choose another mark first.
    enqueue(() => { line = chosen?.line; });
    before = input.value;
    if (isLabel) [input.placeholder, input.value] = [input.value, ""];
  };
  // A label that is picked from the list, not typed, is meant at once.
  input.oninput = ({ inputType = "insertReplacementText" }) => {
    if (isLabel && inputType === "insertReplacementText") input.blur();
  };
  input.onkeydown = (event) => {
    if (event.key === "Escape") input.value = isLabel ? "" : before;
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    input.blur();
    if (event.key === "Enter" && input.name === "family") askForLabel("family");
  };
  input.onblur = () => {
    if (!document.hasFocus()) return; // Only the window was left, perhaps in the middle of a word.
    const typed = { name: input.name, value: input.value, list: input.list };
    if (isLabel) input.placeholder = "";
    if (isLabel ? !input.value.trim() : input.value === before) return void (input.value = before);
    enqueue(async () => {
      if (!line) return;
      const fresh = pickAt(line.part, line)?.line ?? line;
      const verdict = !isRemark ? "accepted" : ["accepted", "rejected"].includes(fresh.status) ? fresh.status : "open";
      const after = chosen?.line;
      await decide(fresh, verdict, { [input.name]: typedValue(typed) });
      choose(after && pickAt(after.part, after));
    });
  };
}
