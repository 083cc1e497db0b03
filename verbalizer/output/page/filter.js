const articles = [...document.querySelectorAll("article")];
const search = document.querySelector("search");
const [input, count] = search.children;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const textOf = (article) => [...article.querySelectorAll("h2, .text")].map((part) => part.textContent).join(" ");
const texts = articles.map((article) => fold(textOf(article)));

function filter() {
  const words = fold(input.value).split(/\s+/);
  articles.forEach((article, index) => {
    article.hidden = !words.every((word) => texts[index].includes(word));
  });
  count.value = `${articles.filter((article) => !article.hidden).length} of ${articles.length}`;
}

if (articles.length > 1) {
  document.title = `${articles.length} descriptions`;
  search.hidden = false;
  input.addEventListener("input", filter);
  filter();
}
