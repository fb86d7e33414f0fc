//! Lists the library's public items from its source.
//!
//! The library lints against `pub` on what it does not export, so each `pub` item is part of the API. What it
//! re-exports from an inner crate is looked up there.

use std::path::Path;

use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Fields, ImplItem, Item, Type, UseTree, Visibility, parse_quote};

pub fn listing(source: &Path) -> String {
    let own = items_in(source);
    let mut foreign = Vec::new();
    for item in &own {
        if let Item::Use(import) = item
            && is_public(&import.vis)
            && let UseTree::Path(path) = &import.tree
            && path.ident.to_string().starts_with("amdgcn_")
        {
            let inner = source.join("../..").join(path.ident.to_string().replace('_', "-")).join("src");
            let names = names_in(&path.tree);
            foreign.extend(
                items_in(&inner)
                    .into_iter()
                    .filter(|item| subject(item).is_some_and(|it| names.contains(&it))),
            );
        }
    }
    let items = [own, foreign].concat();
    let is_exported =
        |item: &&Item| !matches!(item, Item::Impl(_)) && visibility(item).is_some_and(is_public);
    let exported: Vec<_> = items.iter().filter(is_exported).filter_map(subject).collect();
    let is_listed = |item: &Item| match item {
        Item::Impl(_) => subject(item).is_some_and(|name| exported.contains(&name)),
        _ => visibility(item).is_some_and(is_public),
    };
    let mut file =
        syn::File { shebang: None, attrs: Vec::new(), items: items.into_iter().filter(is_listed).collect() };
    Outline.visit_file_mut(&mut file);
    prettyplease::unparse(&file)
}

fn items_in(folder: &Path) -> Vec<Item> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let files = entries.filter_entry(|entry| entry.file_name() != "bin").map(Result::unwrap);
    let texts = files
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"))
        .map(|file| std::fs::read_to_string(file.path()).unwrap());
    texts.flat_map(|text| syn::parse_file(&text).unwrap().items).collect()
}

fn names_in(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => names_in(&path.tree),
        UseTree::Name(name) => vec![name.ident.to_string()],
        UseTree::Group(group) => group.items.iter().flat_map(names_in).collect(),
        UseTree::Rename(_) | UseTree::Glob(_) => panic!("export each item by its own name"),
    }
}

/// The type or trait that an item defines or implements.
fn subject(item: &Item) -> Option<String> {
    let name = match item {
        Item::Struct(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Impl(item) if let Type::Path(ty) = &*item.self_ty => &ty.path.segments.last()?.ident,
        _ => return None,
    };
    Some(name.to_string())
}

fn visibility(item: &Item) -> Option<&Visibility> {
    Some(match item {
        Item::Const(item) => &item.vis,
        Item::Enum(item) => &item.vis,
        Item::Fn(item) => &item.vis,
        Item::Mod(item) => &item.vis,
        Item::Static(item) => &item.vis,
        Item::Struct(item) => &item.vis,
        Item::Trait(item) => &item.vis,
        Item::Type(item) => &item.vis,
        Item::Use(item) => &item.vis,
        _ => return None,
    })
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// Removes documentation, bodies and all that is private.
struct Outline;

impl VisitMut for Outline {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("doc"));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.clear();
    }

    fn visit_file_mut(&mut self, file: &mut syn::File) {
        visit_mut::visit_file_mut(self, file);
        file.items
            .retain(|item| !matches!(item, Item::Impl(it) if it.items.is_empty() && it.trait_.is_none()));
    }

    fn visit_item_impl_mut(&mut self, item: &mut syn::ItemImpl) {
        item.items.retain(|member| match member {
            ImplItem::Fn(member) => is_public(&member.vis),
            ImplItem::Const(member) => is_public(&member.vis),
            _ => true,
        });
        visit_mut::visit_item_impl_mut(self, item);
    }

    fn visit_item_struct_mut(&mut self, item: &mut syn::ItemStruct) {
        let public = item.fields.iter().filter(|field| is_public(&field.vis)).cloned();
        let mut fields: syn::FieldsNamed = parse_quote!({});
        fields.named.extend(public);
        item.fields = Fields::Named(fields);
        visit_mut::visit_item_struct_mut(self, item);
    }
}
