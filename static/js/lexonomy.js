// Lexonomy links to the home page with a fragment such as #wordsketch?corpname=news&lemma=rain.

function follow() {
  const link = location.hash.match(/^#\/?(wordsketch|thesaurus|concordance)\?(.*)/);
  if (link) location.replace(`/bonito/open?${link[2]}&page=${link[1]}`);
}

addEventListener("hashchange", follow);
follow();
