// Lexonomy links to the home page with a fragment such as #wordsketch?corpname=news&lemma=rain.

function follow() {
  const link = location.hash.match(/^#\/?(wordsketch|thesaurus|concordance)\?(.*)/);
  if (!link) return;
  // It does not escape the word or the corpus's name, which may be R&D or C++.
  const query = link[2].replace(/(?<=corpname=).*?(?=&\w+=|$)|(?<=&lemma=).*(?=&showresults=1$)/g, (name) => name.replace(/&(?!\w+=)|\+/g, encodeURIComponent));
  location.replace(`/bonito/open?page=${link[1]}&${query.replaceAll("#", "%23")}`);
}

addEventListener("hashchange", follow);
follow();
