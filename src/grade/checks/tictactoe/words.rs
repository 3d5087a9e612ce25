//! The words of a line, and the few whose meaning the judge knows.
//!
//! Meanings only order the search and corroborate; what a program's endings look like is learned from the program.

use std::sync::OnceLock;

/// What is answered when a program asks for names. They are no words of any prompt, and hold no X or O.
pub const NAMES: [&str; 3] = ["Alice", "Basil", "Cyril"];

/// Lower-case words, numbers, and symbols outside ASCII, which may be marks. `Player1Wins` is three.
pub fn tokens(line: &str) -> Vec<String> {
    #[derive(PartialEq, Clone, Copy)]
    enum Class {
        Letter,
        Digit,
        Ideograph,
        Symbol,
    }
    let mut tokens: Vec<String> = Vec::new();
    let mut previous: Option<(Class, char)> = None;
    for c in line.chars() {
        let class = match c {
            '0'..='9' => Class::Digit,
            _ if is_ideograph(c) => Class::Ideograph,
            _ if c.is_alphabetic() || ('\u{300}'..='\u{1fff}').contains(&c) => Class::Letter,
            '\u{2600}'..='\u{2bff}' | '\u{1f000}'.. => Class::Symbol,
            _ => {
                previous = None;
                continue;
            }
        };
        let continues = previous.is_some_and(|(before, last)| {
            before == class && class != Class::Symbol && !(last.is_lowercase() && c.is_uppercase())
        });
        match tokens.last_mut().filter(|_| continues) {
            Some(token) => token.extend(c.to_lowercase()),
            None => tokens.push(c.to_lowercase().collect()),
        }
        previous = Some((class, c));
    }
    tokens.into_iter().flat_map(unglued).flatten().collect()
}

/// A space is often forgotten after a mark or a name: `Xwins`, `Alicehas won`.
fn unglued(mut token: String) -> [Option<String>; 2] {
    let starts_with = |name: &&str| token.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let follows_a_mark = token.starts_with(['x', 'o']) && ["wins", "win", "won", "has"].contains(&&token[1..]);
    let seam = NAMES.into_iter().find(starts_with).map(str::len).or(follows_a_mark.then_some(1));
    let rest = seam.filter(|&seam| seam < token.len()).map(|seam| token.split_off(seam));
    [Some(token), rest]
}

fn is_ideograph(c: char) -> bool {
    ('\u{3040}'..='\u{d7ff}').contains(&c)
}

pub fn is_number(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_digit())
}

/// Unlike a mark, a number or a coordinate.
pub fn is_word(token: &str) -> bool {
    token.chars().filter(|c| c.is_alphabetic()).count() > 1 || token.starts_with(is_ideograph)
}

pub fn name_index(token: &str) -> Option<usize> {
    NAMES.iter().position(|name| name.eq_ignore_ascii_case(token))
}

pub fn player_number(token: &str) -> Option<u8> {
    match token {
        "0" => Some(0),
        "1" | "one" | "first" => Some(1),
        "2" | "two" | "second" => Some(2),
        _ => None,
    }
}

/// Words with one meaning. `win*` matches any word that starts so; ideographs match anywhere in a run of them.
pub struct Meaning {
    text: &'static str,
    words: OnceLock<Vec<&'static str>>,
}

const fn meaning(text: &'static str) -> Meaning {
    Meaning { text, words: OnceLock::new() }
}

impl Meaning {
    pub fn matches(&self, token: &str) -> bool {
        let has_ideographs = token.starts_with(is_ideograph);
        self.words.get_or_init(|| self.text.split(' ').collect()).iter().any(|word| {
            if has_ideographs {
                return token.contains(word);
            }
            token.as_bytes().first() == word.as_bytes().first()
                && word.strip_suffix('*').map_or(token == *word, |stem| token.starts_with(stem))
        })
    }

    pub fn is_in(&self, tokens: &[String]) -> bool {
        tokens.iter().any(|token| self.matches(token))
    }
}

pub static WIN: Meaning = meaning(
    "win wins won winner winners victory victor victorious champion champ congrat* gana ganó gano ganado ganador* \
     ganaste venceu vencedor* ganhou vitória vitorios* gagn* vainqueur gewinn* gewonnen sieger vinto vince vincitore wint winnaar \
     menang pemenang* kazand* wygr* zwyci* vyhr* vinner vann vinder vandt voitt* nyert câștig* castig* thắng \
     побед* выигр* перем* 胜 勝 赢 贏 승리 우승",
);
pub static TIE: Meaning = meaning(
    "tie tied ties draw drawn draws drew stalemate deadlock cat cats empat* égalité egalite nul unentschieden pareggio \
     gelijkspel seri imbang berabere remis* remíza oavgjort uavgjort tasapeli döntetlen egalitate hòa ничья нічия \
     平局 平手 和局 引き分け 무승부",
);
pub static NEGATION: Meaning = meaning(
    "no not t nobody none neither noone without never nadie ningún ninguno ningun ninguém nenhum não nao sin sem personne \
     pas aucun kein* niemand nessun* geen tidak tak yok nikt nie никто нет 没有 無 无",
);
pub static LOSS: Meaning = meaning(
    "lose loses lost loser losing loose looses looser defeat* beat beats beaten sorry luck against over perd* pierd* \
     verl* perso kalah kaybet* przegr* проигр* 输 負 패",
);
pub static PLAYER: Meaning = meaning(
    "player p user jugador jogador joueur spieler giocatore speler pemain oyuncu gracz hráč spelare spiller pelaaja játékos jucator* jucător* igrač chơi \
     игрок гравець 玩家 プレイヤー 플레이어",
);
pub static ROW: Meaning = meaning("row rows fila linha ligne zeile reihe riga rij baris satır wiersz строк* 行");
pub static COLUMN: Meaning = meaning("col cols colum* coluna colonne spalte colonna kolom sütun kolumn* столб* 列");
pub static MOVE: Meaning =
    meaning("move position spot cell square slot box tile space place location turn casilla posici* posiç* feld case");
pub static NAME: Meaning = meaning("name names nickname username nombre nome nom prénom naam nama isim imię имя 名");
pub static SYMBOL: Meaning =
    meaning("symbol symbole marker mark sign character letter token piece símbolo simbolo ficha");
pub static PRESS: Meaning = meaning("press hit presion* pulsa pulse pression* appuy* drück* prem* tekan нажм*");
pub static CONTINUE: Meaning = meaning(
    "any continu* start begin proceed next ready cualquier qualquer touche weiter fortfahren lanjut* melanjutkan продолж*",
);
pub static QUIT: Meaning = meaning(
    "quit exit cancel* undo restart resign surrender forfeit stop abort salir sair quitter beenden esci keluar выход*",
);
pub static COMPUTER: Meaning = meaning("computer cpu ai bot single machine comput* ordinateur máquina");
pub static HUMANS: Meaning = meaning("two vs versus human friend pvp multiplayer multi dos dois deux zwei players");
pub static PLAY: Meaning = meaning("play start new begin jugar jogar jouer spielen gioca main mulai");
pub static SIZE: Meaning = meaning("size dimension* tamaño tamanho taille größe grootte ukuran rozmiar размер*");

#[cfg(test)]
mod tests {
    #[test]
    fn a_forgotten_space_is_put_back() {
        for (line, words) in [
            ("Player1Wins", "player 1 wins"),
            ("Xwins!!", "x wins"),
            ("Alicehas won", "alice has won"),
            ("owe Alice", "owe alice"),
        ] {
            assert_eq!(super::tokens(line).join(" "), words);
        }
    }
}
