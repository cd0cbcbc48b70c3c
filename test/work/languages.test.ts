import { expect, test } from 'vitest';
import { sharedWords } from '../../src/work/telling-words.ts';
import { begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

test.each([
  ["Ajoute des codes promo dans le panier de l'application.", "Corrige le plantage de la connexion dans l'en-tête."],
  [
    'Esta tienda es lenta y necesita los cupones en el carrito.',
    'Esta página es fea y el menú está roto en los móviles.',
  ],
  ['Füge die Gutscheine für den Warenkorb mit der Kasse ein.', 'Die Anmeldung stürzt mit der Maus für den Gast ab.'],
  ['Adicione os cupons de desconto para o carrinho.', 'Corrija a falha de login para os clientes.'],
  ['Aggiungi i coupon per il carrello del negozio.', "Correggi l'errore del login per il cliente."],
  ['Добавь купоны в корзину и на кассу.', 'Почини вход в кабинет и на сайте.'],
  ['Dodaj kupony do koszyka i na kasie w sklepie.', 'Napraw logowanie do panelu i na stronie w nocy.'],
  ['クーポンを追加してください。', 'ログインを修正してください。'],
])('%s and %s share no telling word', (first, second) => {
  expect(sharedWords(second, first).shared).toBe(0);
});

test('a word that is an article elsewhere still tells in English', () => {
  expect(sharedWords('Now animate the die in the war.', 'Roll a die for each war')).toMatchObject({ shared: 2 });
});

test.each([
  ['Corrige le plantage de la page de connexion.', 2],
  ['Les codes promo doivent expirer dans le panier.', 1],
])('after a request in French, %j leaves %i pieces of work', (prompt, pieces) => {
  const box = new Sandbox();
  const agent = begin(box).prompt('Ajoute des codes promo dans le panier de la boutique.').edit('a.ts');
  agent.sc('save', '--next', 'Valider la date de fin');
  agent.stop().exit();
  begin(box).prompt(prompt).edit('b.ts').reply('Voilà.').stop().exit();
  expect(box.json('work', '--all')).toHaveLength(pieces);
});
