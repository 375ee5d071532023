//! What a column's heading says that it holds, in the languages that are known.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::matching::squeeze;
use super::table::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Name,
    First,
    Last,
    /// A number, login or address.
    Id,
    Maximum,
    Feedback,
}

const WORDS: [(Heading, &str); 6] = [
    (
        Heading::Name,
        "name|names|student|students|full name|student name|display name|sortable name|\
         vollständiger name|nom complet|nom|étudiant|nombre completo|apellidos y nombre|alumno|\
         estudiante|nome completo|aluno|naam|volledige naam|namn|navn|imię i nazwisko|фио|\
         полное имя|이름|성명|학생|학생명|전체 이름|氏名|名前|姓名|全名|họ và tên|họ tên|ad soyad",
    ),
    (
        Heading::First,
        "first name|first|given name|forename|vorname|prénom|nombre|nombres|nome|voornaam|\
         förnamn|imię|имя|名",
    ),
    (
        Heading::Last,
        "last name|last|surname|family name|nachname|familienname|nom de famille|apellido|\
         apellidos|sobrenome|cognome|achternaam|efternamn|nazwisko|фамилия|성|姓",
    ),
    (
        Heading::Id,
        "id|identifier|student id|student number|student no|id number|user id|sid|uid|netid|\
         sis user id|sis login id|login|login id|user|username|github|github username|\
         roster identifier|email|email address|student email|mail|roll number|roll no|\
         matrikelnummer|matrikelnr|id nummer|benutzername|anmeldename|e-mail-adresse|identifiant|\
         numéro étudiant|numéro d'étudiant|nom d'utilisateur|courriel|adresse de courriel|\
         matricule|identificador|matrícula|usuario|nombre de usuario|número de id|correo|\
         correo electrónico|dirección de correo|endereço de email|matricola|studentnummer|\
         nr albumu|логин|адрес электронной почты|학번|아이디|식별자|이메일|이메일 주소|学籍番号|\
         学生番号|メールアドレス|学号|學號|用户名|邮箱|mssv",
    ),
    (Heading::Maximum, "maximum grade|bestwertung|note maximale|calificación máxima|nota máxima"),
    (
        Heading::Feedback,
        "feedback comments|feedback als kommentar|feedback par commentaires|\
         comentarios de retroalimentación|comentários de feedback|フィードバックコメント",
    ),
];

impl Heading {
    pub fn of(text: &str) -> Option<Self> {
        static KNOWN: LazyLock<HashMap<String, Heading>> = LazyLock::new(|| {
            let each = |(kind, words): (Heading, &'static str)| {
                words.split('|').map(move |word| (squeeze(word), kind))
            };
            WORDS.into_iter().flat_map(each).collect()
        });
        KNOWN.get(&squeeze(text)).copied()
    }

    /// How many cells of a row are known headings.
    pub fn count(row: &[Cell]) -> usize {
        row.iter().filter(|cell| Self::of(&cell.text).is_some()).count()
    }
}
